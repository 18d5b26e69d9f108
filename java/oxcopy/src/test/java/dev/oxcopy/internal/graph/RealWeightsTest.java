package dev.oxcopy.internal.graph;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Range;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Value;
import dev.oxcopy.Sizes;
import dev.oxcopy.testing.Fork;
import io.netty.buffer.AdaptiveByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Compares weights with how much the heap and direct memory grow for each of many such values. */
@Tag(Fork.TAG)
class RealWeightsTest {
  @Test
  void aWeightIsNearTheMeasuredCostOfOneMoreValue() {
    List<String> flags =
        List.of(
            "-XX:+UseSerialGC",
            "-XX:MarkSweepAlwaysCompactCount=1",
            "-Xmx512m",
            "-XX:TieredStopAtLevel=1");
    List<String> lines =
        Fork.run(Probe.class, flags).success().lines().filter(l -> l.startsWith("=")).toList();
    assertThat(lines).hasSize(11);
    for (String line : lines) {
      String[] words = line.split(" ");
      double cost = Double.parseDouble(words[1]);
      assertThat(Double.parseDouble(words[2])).as(line).isBetween(0.7 * cost, 1.5 * cost + 200);
    }
  }

  static final class Probe {
    private static final List<Object> KEPT = new ArrayList<>();
    private static final PooledByteBufAllocator POOLED = new PooledByteBufAllocator(true);
    private static final AdaptiveByteBufAllocator ADAPTIVE = new AdaptiveByteBufAllocator();

    interface Maker {
      Object make(int i) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
      ObjectMapper mapper = new ObjectMapper();
      String json =
          "{\"id\": %d, \"name\": \"user %<d\", \"tags\": [\"a%<d\", true], \"at\": {\"x\": 1.5}}";
      compare("Jackson", 5000, i -> mapper.readTree(json.formatted(i)));
      compare("Struct", 5000, i -> Struct.parseFrom(struct(i).toByteArray()));
      compare("built Struct", 5000, Probe::struct);
      compare(
          "DynamicMessage",
          5000,
          i ->
              DynamicMessage.parseFrom(
                  Timestamp.getDescriptor(),
                  Timestamp.newBuilder().setSeconds(999 + i).build().toByteArray()));
      compare(
          "Guava",
          5000,
          i -> ImmutableMap.of("a" + i, ImmutableList.of(i, 1), "b" + i, Range.atLeast(i)));
      compare("direct", 20, i -> ByteBuffer.allocateDirect(1 << 20));
      ByteBuffer big = ByteBuffer.allocate(1 << 20);
      compare("slice", 5000, i -> big.slice(i, 16));
      compare("pooled direct", 20_000, i -> POOLED.directBuffer(1024));
      compare("pooled heap", 20_000, i -> POOLED.heapBuffer(1024));
      compare("adaptive direct", 20_000, i -> ADAPTIVE.directBuffer(1024));
      compare("adaptive heap", 20_000, i -> ADAPTIVE.heapBuffer(1024));
    }

    private static Struct struct(int i) {
      return Struct.newBuilder()
          .putFields("k" + i, Value.newBuilder().setNumberValue(i).build())
          .build();
    }

    private static void compare(String name, int count, Maker maker) throws Exception {
      Object[] values = new Object[count];
      KEPT.add(values);
      KEPT.add(maker.make(count)); // Loads its classes, and starts its pool.
      long[] before = used();
      for (int i = 0; i < count; i++) {
        values[i] = maker.make(i);
      }
      long[] after = used();
      // The JDK's count has Netty's memory only if Netty did not allocate it through Unsafe.
      long growth = after[0] - before[0] + Math.max(after[1] - before[1], after[2] - before[2]);
      System.out.println(
          "= " + growth / count + " " + Sizes.weight(values[count - 1]) + " " + name);
    }

    /** The heap in use, direct memory as the JDK counts it, and as Netty does. */
    private static long[] used() {
      System.gc();
      long heap =
          ManagementFactory.getMemoryPoolMXBeans().stream()
              .filter(pool -> pool.getCollectionUsage() != null)
              .mapToLong(pool -> pool.getCollectionUsage().getUsed())
              .sum();
      long direct =
          ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
              .mapToLong(BufferPoolMXBean::getMemoryUsed)
              .sum();
      return new long[] {
        heap, direct, POOLED.metric().usedDirectMemory() + ADAPTIVE.usedDirectMemory()
      };
    }
  }
}
