package shaded;

import dev.oxcopy.NativeIntrinsics;
import java.util.Arrays;

/** Uses one class, in a jar that was minimized to what it needs. */
public final class OnlyCopies {
  private OnlyCopies() {}

  public static void main(String[] args) {
    int[] copy = NativeIntrinsics.copyOf(new int[] {1, 2}, 3);
    if (!Arrays.equals(copy, new int[] {1, 2, 0})) {
      throw new AssertionError("the copy is " + Arrays.toString(copy));
    } else if (NativeIntrinsics.class.getResource("DeepCopy.class") != null) {
      throw new AssertionError("the jar was not minimized");
    }
    System.out.println("All is right with " + NativeIntrinsics.class.getName() + " alone");
  }
}
