package dev.oxcopy.agent.core;

import java.lang.instrument.ClassFileTransformer;

/** A transformer that wants to know if the JVM refuses what it made. */
interface Transformer extends ClassFileTransformer {
  /** Notes a class that stays as it is. */
  void refused(Class<?> type, Throwable cause);
}
