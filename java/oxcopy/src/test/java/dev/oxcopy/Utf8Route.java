package dev.oxcopy;

import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.testing.Isolated;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** {@link Utf8} under one set of properties, and its comparison with the running JDK. */
enum Utf8Route {
  NATIVE(Map.of("oxcopy.route", "native")),
  AUTO(Map.of()),
  JNI(Map.of("oxcopy.route", "native", "oxcopy.crossing", "jni")),
  JDK(Map.of("oxcopy.route", "jdk")),
  NO_LIBRARY(Map.of("oxcopy.library", "no-such-library"));

  final Isolated library;

  private final Class<?> utf8;
  private final MethodHandle encode;
  private final MethodHandle encodeInto;
  private final MethodHandle encodedLength;
  private final MethodHandle decode;
  private final MethodHandle isValid;

  Utf8Route(Map<String, String> properties) {
    library = new Isolated(properties);
    utf8 = library.twin(Utf8.class);
    encode = find("encode", byte[].class, String.class);
    encodeInto = find("encode", int.class, String.class, byte[].class, int.class);
    encodedLength = find("encodedLength", long.class, String.class);
    decode = find("decode", String.class, byte[].class);
    isValid = find("isValid", boolean.class, byte[].class);
  }

  /** Calls the overload that these arguments choose. */
  Object call(String name, Object... arguments) throws Throwable {
    List<Class<?>> types = new ArrayList<>();
    for (Object argument : arguments) {
      types.add(
          argument instanceof ByteBuffer
              ? ByteBuffer.class
              : methodType(argument.getClass()).unwrap().returnType());
    }
    return MethodHandles.publicLookup()
        .unreflect(utf8.getMethod(name, types.toArray(Class<?>[]::new)))
        .invokeWithArguments(arguments);
  }

  long bytesReadInRust() {
    return (long) library.status("utf8Bytes");
  }

  void checkEncoding(String s) throws Throwable {
    byte[] expected = s.getBytes(UTF_8);
    byte[] exact = new byte[expected.length];
    if (!Arrays.equals((byte[]) encode.invokeExact(s), expected)
        || (int) encodeInto.invokeExact(s, exact, 0) != expected.length
        || !Arrays.equals(exact, expected)
        || (long) encodedLength.invokeExact(s) != expected.length) {
      List<String> chars = s.chars().mapToObj(Integer::toHexString).toList();
      throw new AssertionError(this + " differs from the JDK on " + chars);
    }
  }

  /** {@code equals} compares the coders too. Bytes are valid if they survive the round trip. */
  void checkDecoding(byte[] bytes) throws Throwable {
    String expected = new String(bytes, UTF_8);
    if (!expected.equals((String) decode.invokeExact(bytes))
        || (boolean) isValid.invokeExact(bytes) != Arrays.equals(expected.getBytes(UTF_8), bytes)) {
      throw new AssertionError(
          this + " differs from the JDK on " + HexFormat.of().formatHex(bytes));
    }
  }

  void checkBothWays(String s) throws Throwable {
    checkEncoding(s);
    checkDecoding(s.getBytes(UTF_8));
  }

  private MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.publicLookup().findStatic(utf8, name, methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
}
