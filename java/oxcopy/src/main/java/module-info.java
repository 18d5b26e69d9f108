/** The JVM's array, string and object-memory primitives, carried out in Rust. */
module dev.oxcopy {
  requires java.management;
  requires static org.jspecify;

  exports dev.oxcopy;
}
