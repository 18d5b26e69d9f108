package dev.oxcopy.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** When the guard lets a caller pin. */
class PinGuardTest {
  @Test
  void aPinThatMeetsACollectionStopsPinsForAWhile() throws InterruptedException {
    PinGuard guard = new PinGuard(21);
    assertThat(guard.tryAcquire()).isTrue();
    assertThat(guard.tryAcquire()).as("a second pin at once").isFalse();
    System.gc();
    long start = System.nanoTime();
    guard.afterPin();
    guard.taken = 0;
    while (!guard.tryAcquire()) {
      assertThat(System.nanoTime() - start).isLessThan(60_000_000_000L);
      Thread.sleep(5);
    }
    assertThat(System.nanoTime() - start).isGreaterThan(190_000_000L);
  }
}
