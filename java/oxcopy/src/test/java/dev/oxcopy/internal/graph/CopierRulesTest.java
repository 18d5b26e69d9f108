package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.oxcopy.DeepCopy;
import dev.oxcopy.DeepCopyException;
import dev.oxcopy.internal.graph.SizesTest.Node;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_Profile;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.reflect.Modifier;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What is refused, and the builder's ways round it. */
class CopierRulesTest {
  record Typed(ArrayList<String> list, String name, int count) {}

  static class Handle {
    long pointer = 1;

    static native void free(long pointer);
  }

  static class Finalized {
    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
      Thread.yield();
    }
  }

  static class Unfinalized extends Finalized {
    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {}
  }

  private static DeepCopyException refusal(Object root) {
    return catchThrowableOfType(DeepCopyException.class, () -> DeepCopy.of(root));
  }

  @Test
  void aRefusalGivesThePathAndTheRemedy() {
    Node root =
        new Node(null, new HashMap<>(Map.of("pool", new ArrayList<>(List.of(1, new Thread())))));
    assertThat(refusal(root).path()).isEqualTo("root.other[\"pool\"][1]");
    assertThat(refusal(root))
        .hasMessage(
            "can't copy the java.lang.Thread at root.other[\"pool\"][1]: it is or owns a thread."
                + " Share it with DeepCopy.builder().share(java.lang.Thread.class), or use nullify"
                + " or copier.");
  }

  @Test
  void everyResourceIsRefusedAndTheAdviceWorks(@TempDir Path folder) throws Exception {
    Path file = Files.createFile(folder.resolve("file"));
    Cleaner cleaner = Cleaner.create();
    List<Object> resources =
        List.of(
            Thread.currentThread(),
            Executors.newSingleThreadExecutor(),
            ByteBuffer.allocateDirect(8),
            ByteBuffer.allocateDirect(8).asLongBuffer(),
            new FileInputStream(file.toFile()),
            new RandomAccessFile(file.toFile(), "r"),
            FileChannel.open(file),
            // On Windows a selector lists the network interfaces, which crashes the JDK under Wine.
            OS.WINDOWS.isCurrentOs() ? FileChannel.open(file) : Selector.open(),
            Files.newBufferedReader(file),
            Files.newDirectoryStream(folder),
            new Socket(),
            cleaner,
            new GZIPOutputStream(OutputStream.nullOutputStream()),
            new ObjectOutputStream(OutputStream.nullOutputStream()),
            ICC_Profile.getInstance(ICC_Profile.getInstance(ColorSpace.CS_sRGB).getData()),
            new Handle(),
            new Finalized(),
            new PhantomReference<>(this, null),
            new DeepCopyTest.Wide(cleaner.register(this, () -> {}), 0, 0, 0, 0, 0, 0, 0, 0));
    for (Object resource : resources) {
      Object[] root = {resource};
      DeepCopyException refusal = refusal(root);
      assertThat(refusal).as("%s", resource).isNotNull();
      assertThat(refusal.path()).startsWith("root[0]");
      String name = refusal.getMessage().replaceAll(".*share\\((.*)\\.class.*", "$1");
      Class<?> advised = Class.forName(name.replaceAll("(Test)\\.", "$1\\$"));
      assertThat(DeepCopy.builder().share(advised).build().copy(root)).isNotSameAs(root);
      if (resource instanceof Closeable closeable) {
        closeable.close();
      }
    }
    assertThat(DeepCopy.of(new Unfinalized())).isInstanceOf(Unfinalized.class);
  }

  @Test
  void aLockIsCopiedFreeAndRefusedWhileHeld() {
    ReentrantReadWriteLock readWrite = new ReentrantReadWriteLock();
    StampedLock stamped = new StampedLock();
    for (Lock lock :
        List.of(
            new ReentrantLock(),
            readWrite.readLock(),
            readWrite.writeLock(),
            stamped.asReadLock(),
            stamped.asWriteLock())) {
      lock.lock();
      assertThat(refusal(lock)).hasMessageContaining("it is a lock that is held");
      assertThatThrownBy(() -> DeepCopy.builder().share(Thread.class).build().copy(lock))
          .isInstanceOf(DeepCopyException.class);
      lock.unlock();
      assertThat(DeepCopy.of(lock).tryLock() && lock.tryLock()).isTrue();
      lock.unlock();
    }
  }

  @Test
  void classesAndInstancesAreSharedOrNulled() {
    Date date = new Date();
    Node root = new Node(date, new Object[] {new Date(), date});
    assertThat(DeepCopy.builder().share(Date.class).build().copy(root).next).isSameAs(date);
    Node nulled = DeepCopy.builder().share(Date.class).nullify(Comparable.class).build().copy(root);
    assertThat((Object[]) nulled.other).containsExactly(null, null);
    assertThat(nulled.next).isNull();
    Object[] dates = (Object[]) DeepCopy.builder().shareInstance(date).build().copy(root).other;
    assertThat(dates[0]).isNotSameAs(((Object[]) root.other)[0]);
    assertThat(dates[1]).isSameAs(date);
    assertThat(DeepCopy.builder().nullify(String.class).build().copy(new Typed(null, "a", 1)))
        .isEqualTo(new Typed(null, null, 1));
  }

  @Test
  void fieldsAreSharedOrNulledButNeverTheJdks() {
    Node root = new Node(new LinkedList<>(List.of("a")), new Thread());
    Node lasting =
        DeepCopy.builder()
            .nullifyFields(f -> Modifier.isTransient(f.getModifiers()))
            .build()
            .copy(root);
    assertThat(lasting.other).isNull();
    assertThat(lasting.next).isEqualTo(List.of("a")).isNotSameAs(root.next);
    assertThat(DeepCopy.builder().shareField(Node.class, "other").build().copy(root).other)
        .isSameAs(root.other);
    DeepCopy.Builder mixed =
        DeepCopy.builder().shareFields(f -> true).nullifyField(Typed.class, "count");
    Typed typed = new Typed(new ArrayList<>(), "a", 1);
    assertThat(mixed.build().copy(typed).list()).isSameAs(typed.list());
    assertThat(mixed.build().copy(typed).count()).isZero();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> mixed.nullifyField(ByteBuffer.class, "hb"));
    assertThatIllegalArgumentException().isThrownBy(() -> mixed.shareField(Node.class, "absent"));
    assertThatIllegalArgumentException().isThrownBy(() -> mixed.copier(byte[].class, b -> b));
  }

  @Test
  void aCopierRunsOnceForEachInstanceEvenIfTheWalkStartsAgain() {
    AtomicInteger calls = new AtomicInteger();
    DeepCopy.Copier copier =
        DeepCopy.builder().copier(Date.class, date -> new Date(calls.incrementAndGet())).build();
    Date date = new Date(0);
    List<Object> list = new ArrayList<>(List.of(date));
    Object[] copy = copier.copy(new Object[] {date, list, list.iterator(), date});
    assertThat(copy[0])
        .isEqualTo(new Date(1))
        .isSameAs(copy[3])
        .isSameAs(((List<?>) copy[1]).get(0));
    assertThat(calls).hasValue(1);
  }

  @Test
  @SuppressWarnings({"unchecked", "rawtypes"})
  void aCopiersResultIsCheckedBeforeItIsStored() {
    DeepCopy.Copier linked = DeepCopy.builder().copier(List.class, LinkedList::new).build();
    ArrayList<String> list = new ArrayList<>();
    assertThat(linked.copy(new Node(list, null)).next).isInstanceOf(LinkedList.class);
    assertThatThrownBy(() -> linked.copy(new Typed(list, "", 0)))
        .isInstanceOf(ClassCastException.class)
        .hasMessage(
            "a copier gave a java.util.LinkedList for root.list, which holds a"
                + " java.util.ArrayList");
    assertThatThrownBy(() -> linked.copy(new ArrayList<?>[] {list}))
        .isInstanceOf(ClassCastException.class);
    Function lying = original -> 1;
    assertThatThrownBy(
            () ->
                DeepCopy.builder().copier(String.class, lying).build().copy(new Typed(null, "", 0)))
        .isInstanceOf(ClassCastException.class);
  }

  @Test
  void aViewNeverGetsASmallerBuffer() {
    DeepCopy.Copier shrinking =
        DeepCopy.builder().copier(ByteBuffer.class, b -> ByteBuffer.allocate(0)).build();
    assertThatThrownBy(() -> shrinking.copy(ByteBuffer.allocate(64).asLongBuffer()))
        .hasMessageEndingWith("what is inside a buffer can't be replaced");
  }

  static class Counted {
    volatile long count;
  }

  @Test
  void aFieldUpdaterNeverGetsAnotherClass() {
    DeepCopy.Copier swapping = DeepCopy.builder().copier(Class.class, type -> Node.class).build();
    assertThatThrownBy(
            () -> swapping.copy(AtomicLongFieldUpdater.newUpdater(Counted.class, "count")))
        .hasMessageEndingWith("a class that the JDK checks types against can't be replaced");
    assertThat(swapping.copy(new Node(Counted.class, null)).next).isEqualTo(Node.class);
  }

  @Test
  void oneObjectOverTheLimitIsRefused() {
    // The map, its table, its node, the list, its array and the date.
    Object root = new HashMap<>(Map.of("a", new ArrayList<>(List.of(new Date()))));
    assertThat(DeepCopy.builder().maxObjects(6).build().copy(root)).isEqualTo(root);
    assertThatThrownBy(() -> DeepCopy.builder().maxObjects(5).build().copy(root))
        .isInstanceOf(DeepCopyException.class)
        .hasMessageEndingWith(
            "root[\"a\"][0]: the graph has more objects than maxObjects(5) allows");
  }

  @Test
  void theMappingPairsOriginalsWithCopies() {
    Node root = new Node(new Date(0), new Object[] {new Date(0), "shared"});
    DeepCopy.Result<Node> result = DeepCopy.builder().build().copyWithMapping(root);
    assertThat(result.mapping()).hasSize(4);
    assertThat(result.mapping().get(root)).isSameAs(result.copy());
    assertThat(result.copyOf(root.next)).isSameAs(result.copy().next);
    assertThat(result.copyOf("shared")).isSameAs("shared");
  }
}
