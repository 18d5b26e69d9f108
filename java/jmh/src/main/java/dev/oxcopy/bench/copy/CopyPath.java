package dev.oxcopy.bench.copy;

import dev.oxcopy.NativeIntrinsics;
import dev.oxcopy.Oxcopy;
import java.util.stream.Collectors;

/** Makes one big copy, and prints the way that it took in a JVM with these flags. */
public final class CopyPath {
  private CopyPath() {}

  public static void main(String[] args) {
    NativeIntrinsics.arraycopy(new byte[64 << 20], 0, new byte[64 << 20], 0, 64 << 20);
    System.out.print(
        Oxcopy.status()
            .toString()
            .lines()
            .map(String::strip)
            .filter(line -> line.startsWith("big copies") || line.startsWith("bytes copied"))
            .collect(Collectors.joining("; ", "The path of a 64 MiB copy there: ", "."))
            .replace("big copies: ", ""));
  }
}
