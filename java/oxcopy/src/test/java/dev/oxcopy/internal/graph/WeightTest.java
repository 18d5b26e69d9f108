package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.oxcopy.Footprint;
import dev.oxcopy.Sizes;
import dev.oxcopy.internal.graph.SizesTest.Node;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ForkJoinPool;
import org.github.jamm.Unmetered;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirDeletionStrategy.IgnoreFailures;
import org.slf4j.LoggerFactory;

/** {@code Sizes.weight}, and the options that it is made of. A {@link Node} is 24 bytes. */
class WeightTest {
  private static final int MIB = 1 << 20;
  private static final Node TEMPLATE = new Node(new long[100], null);
  private static final Sizes.Meter BUFFERS = Sizes.builder().countBuffers().build();

  static final class Late {
    static final long[] TABLE = new long[100];
  }

  /** It holds constants that its code names. */
  static final class Defaults {
    final Object template = TEMPLATE;
    final long[] table = Late.TABLE;
  }

  @Unmetered
  interface Context {}

  static final class Request implements Context {}

  static final class Marked {
    @Unmetered final long[] skipped = new long[100];
    final Object context = new Request();
    final long[] counted = new long[1];
  }

  @Test
  void aPlainValueWeighsItsDeepSize() {
    Object value = new ArrayList<>(List.of(new String(new char[9]), 1000, new Date(), new int[9]));
    assertThat(Sizes.weight(value)).isEqualTo(Sizes.deep(value));
    assertThat(Sizes.weight(null)).isZero();
  }

  @Test
  void whatEveryoneSharesIsLeftOut() {
    for (Object shared :
        List.of(
            7,
            true,
            Locale.forLanguageTag("de-CH"),
            StandardCharsets.UTF_8,
            new ForkJoinPool(1),
            new PooledByteBufAllocator(),
            LoggerFactory.getLogger("a"),
            com.google.protobuf.Struct.getDescriptor(),
            scala.None$.MODULE$)) {
      assertThat(Sizes.weight(new Node(shared, null))).as("%s", shared.getClass()).isEqualTo(24);
    }
    assertThat(Sizes.weight(new Defaults())).isEqualTo(24);
    assertThat(Sizes.weight(ZonedDateTime.parse("2020-02-03T04:05:06+01:00[Europe/Paris]")))
        .isLessThan(400);
    assertThat(Sizes.weight(TEMPLATE)).isEqualTo(Sizes.deep(TEMPLATE));
    assertThat(Sizes.builder().skipShared().include(Node.class).build().deep(new Defaults()))
        .isGreaterThan(800);
  }

  @Test
  void memoryOffTheHeapCountsOnceAndASliceForItsPart() {
    ByteBuffer whole = ByteBuffer.allocateDirect(MIB);
    assertThat(Sizes.deep(whole)).isLessThan(200);
    assertThat(Sizes.weight(whole)).isBetween((long) MIB, MIB + 200L);
    assertThat(BUFFERS.footprint(whole, whole.duplicate(), whole.slice(5, 99)).offHeapBytes())
        .isEqualTo(MIB);
    assertThat(
            BUFFERS
                .footprint(whole.slice(0, 100), whole.slice(50, 100), whole.slice(900, 1))
                .offHeapBytes())
        .isEqualTo(151);
    assertThat(BUFFERS.footprint(whole.slice(1, 80).asLongBuffer()).offHeapBytes()).isEqualTo(80);
    Footprint footprint = BUFFERS.footprint(new Node(whole, null));
    assertThat(footprint.rows().stream().mapToLong(Footprint.Row::bytes).sum())
        .isEqualTo(footprint.bytes());
    assertThat(footprint.toString()).contains("1,048,576  of that, off the heap");
    assertThatThrownBy(() -> Sizes.builder().countBuffers().maxBytes(MIB).build().deep(whole))
        .hasMessage("cut short by maxBytes(1048576) at root");
  }

  @Test
  void aSliceOfAnArrayCountsForItsPartUnlessTheArrayIsHeldToo() {
    ByteBuffer whole = ByteBuffer.allocate(MIB);
    ByteBuffer slice = whole.slice(64, 16);
    assertThat(Sizes.weight(slice)).isEqualTo(Sizes.shallow(slice) + 16);
    assertThat(Sizes.weight(slice.asReadOnlyBuffer().asIntBuffer())).isBetween(16L, 100L);
    for (Object all : List.of(whole, List.of(slice, whole), List.of(slice, whole.array()))) {
      assertThat(Sizes.weight(all)).isEqualTo(Sizes.deep(all));
    }
    assertThat(Sizes.weight(CharBuffer.wrap("x".repeat(999)))).isGreaterThan(999);
  }

  /** Windows can't delete a file that is still mapped. */
  @Test
  void aMappedFileIsShownApart(@TempDir(deletionStrategy = IgnoreFailures.class) Path folder)
      throws Exception {
    try (FileChannel file = FileChannel.open(Files.write(folder.resolve("f"), new byte[9000]))) {
      ByteBuffer mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, 9000);
      assertThat(Sizes.weight(mapped)).isLessThan(500);
      assertThat(BUFFERS.footprint(mapped).mappedBytes()).isEqualTo(9000);
      Footprint view = BUFFERS.footprint(mapped.slice(8, 80).asLongBuffer());
      assertThat(List.of(view.mappedBytes(), view.offHeapBytes())).containsExactly(80L, 0L);
    }
  }

  @Test
  void aSegmentCountsForItsMemory() throws Exception {
    assumeTrue(Runtime.version().feature() >= 21);
    Class<?> arenas = Class.forName("java.lang.foreign.Arena");
    Class<?> segments = Class.forName("java.lang.foreign.MemorySegment");
    Object arena = arenas.getMethod("ofAuto").invoke(null);
    Object whole = arenas.getMethod("allocate", long.class, long.class).invoke(arena, MIB, 8);
    var slice = segments.getMethod("asSlice", long.class, long.class);
    Object buffer = segments.getMethod("asByteBuffer").invoke(whole);
    assertThat(BUFFERS.footprint(whole, buffer).offHeapBytes()).isEqualTo(MIB);
    assertThat(Sizes.weight(slice.invoke(whole, 8, 1000))).isBetween(1000L, 1100L);
    Object onHeap = segments.getMethod("ofArray", long[].class).invoke(null, new long[MIB]);
    assertThat(Sizes.weight(onHeap)).isGreaterThan(8L * MIB);
    assertThat(Sizes.weight(slice.invoke(onHeap, 8, 1000))).isBetween(1000L, 1100L);
    Object endless = segments.getMethod("reinterpret", long.class).invoke(whole, Long.MAX_VALUE);
    assertThat(Sizes.weight(endless)).isGreaterThan(Long.MAX_VALUE / 2);
  }

  @Test
  void aNettyBufferCountsForItsOwnPart() {
    ByteBuf pooled = PooledByteBufAllocator.DEFAULT.heapBuffer(1024).writeZero(1024);
    ByteBuf both =
        Unpooled.wrappedBuffer(pooled.retainedSlice(0, 600), Unpooled.buffer(4000).writeZero(4000));
    assertThat(Sizes.weight(pooled)).isBetween(1024L, 1224L);
    assertThat(Sizes.weight(List.of(pooled, pooled.duplicate()))).isBetween(1024L, 1324L);
    assertThat(Sizes.weight(pooled.slice(0, 16))).isBetween(16L, 200L);
    assertThat(Sizes.weight(both)).isBetween(4600L, 4900L);
    assertThat(Sizes.weight(Unpooled.EMPTY_BUFFER)).isLessThan(200);
    both.release();
    assertThat(pooled.release()).isTrue();
    assertThat(Sizes.weight(pooled)).isEqualTo(Sizes.shallow(pooled));
  }

  @Test
  void whatABaselineReachesIsLeftOutAndNotKeptAlive() throws Exception {
    Node schema = new Node(new long[100], null);
    Sizes.Meter meter = Sizes.builder().skipReachableFrom(schema).build();
    assertThat(meter.deep(new Node(schema.next, new long[1]))).isEqualTo(24 + 24);
    WeakReference<?> gone = new WeakReference<>(schema.next);
    schema = null;
    Compiled.assertCollected(gone);
    assertThat(meter.deep(new long[100])).isEqualTo(816);
  }

  @Test
  void jammsAnnotationSkipsFieldsAndTypes() {
    assertThat(Sizes.builder().skipAnnotated(Unmetered.class).build().deep(new Marked()))
        .isEqualTo(24 + 24);
  }

  @Test
  void aSizerSpeaksForItsType() {
    Date date = new Date(5000);
    Sizes.Meter meter = Sizes.builder().sizer(Date.class, Date::getTime).build();
    assertThat(meter.deep(new Node(date, date))).isEqualTo(24 + 5000);
    assertThat(meter.footprint(new Node(date, date)).bytes(Date.class)).isEqualTo(5000);
    assertThat(meter.deep(List.of(date, new Date(Long.MAX_VALUE)))).isEqualTo(Long.MAX_VALUE);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> meter.deep(new Node(new Date(-1), null)))
        .withMessage("a sizer gave -1 for root.next");
  }
}
