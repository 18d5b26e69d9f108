package dev.oxcopy.harness;

import dev.oxcopy.Sizes;
import java.nio.ByteBuffer;
import java.util.List;

/** The sizes of some objects, and where their bytes go. */
final class SizeExamples {
  private SizeExamples() {}

  static void show(Sheet sheet) {
    sheet.heading("Sizes");
    sheet.print(
        String.format(
            "In this JVM a header is %d bytes, a reference %d, and sizes are multiples of %d.",
            Sizes.headerSize(), Sizes.referenceSize(), Sizes.alignment()));
    for (Object object : new Object[] {new Object(), 1, 1L, new byte[256], new int[256], "text"}) {
      sheet.print("\n" + Sizes.layoutOf(object));
    }
    sheet.print("\nbyte[128][2], deep:\n" + table(new byte[128][2]));
    sheet.print("\nint[128][2], deep:\n" + table(new int[128][2]));

    ByteBuffer direct = ByteBuffer.allocateDirect(1 << 20);
    sheet.print(
        "\nA direct buffer of 1 MiB: deep "
            + Sizes.deep(direct)
            + ", weight "
            + Sizes.weight(direct));
    sheet.print(
        "\nWhat holds the memory:\n"
            + Sizes.retainers(new Session(ByteBuffer.allocate(50_000), List.of("a"))));

    sheet.print("\nA string is its object and a byte[], of one byte a char or of two:");
    sheet.print(String.format("%7s %18s %18s", "chars", "Latin1", "UTF16"));
    for (int length : new int[] {1, 4, 5, 8, 9, 100, 1000}) {
      String latin1 = sum("é".repeat(length));
      sheet.print(String.format("%7d %18s %18s", length, latin1, sum("한".repeat(length))));
    }
  }

  private record Session(ByteBuffer avatar, List<String> history) {}

  /** A footprint without its list of the largest objects. */
  private static String table(Object root) {
    return Sizes.footprint(root).toString().split("\\s+largest", 2)[0];
  }

  private static String sum(String text) {
    long own = Sizes.shallow(text);
    long all = Sizes.deep(text);
    return own + " + " + (all - own) + " = " + all;
  }
}
