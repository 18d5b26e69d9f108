package dev.oxcopy.programs;

/** Hello world, and an agent that does nothing. */
public final class Hello {
  private Hello() {}

  public static void premain(String options) {}

  public static void main(String[] args) {
    System.out.println("Hello");
  }
}
