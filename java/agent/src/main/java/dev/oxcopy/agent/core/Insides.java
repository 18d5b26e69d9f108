package dev.oxcopy.agent.core;

import java.lang.instrument.Instrumentation;
import java.util.Map;
import java.util.Set;

/** Opens the JDK's packages to the private class loader alone, so the application gains nothing. */
final class Insides {
  private Insides() {}

  static void open(Instrumentation instrumentation, Module module, String name) {
    Module own = Insides.class.getModule();
    if (!module.isOpen(name, own)) {
      instrumentation.redefineModule(
          module, Set.of(), Map.of(), Map.of(name, Set.of(own)), Set.of(), Map.of());
    }
  }
}
