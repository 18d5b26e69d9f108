package dev.oxcopy.agent.core.replacements.strings;

import static dev.oxcopy.agent.core.rewrite.Code.require;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.CALOAD;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IF_ICMPEQ;
import static org.objectweb.asm.Opcodes.IF_ICMPGE;
import static org.objectweb.asm.Opcodes.IF_ICMPNE;
import static org.objectweb.asm.Opcodes.IINC;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;

import dev.oxcopy.agent.core.boot.Fallible;
import dev.oxcopy.agent.core.boot.ForceInline;
import dev.oxcopy.agent.core.boot.Hooks;
import dev.oxcopy.agent.core.boot.Words;
import dev.oxcopy.agent.core.replacements.Limits;
import dev.oxcopy.agent.core.replacements.Replacement;
import dev.oxcopy.agent.core.replacements.Service;
import dev.oxcopy.agent.core.report.Kind;
import dev.oxcopy.agent.core.report.Meter;
import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import dev.oxcopy.agent.core.rewrite.Insert;
import dev.oxcopy.internal.config.StringDefaults;
import dev.oxcopy.internal.utf8.StringOffload;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The search for a line's end in {@code BufferedReader}'s buffer. The hook only moves the start of
 * the JDK's own loop past chars that end no line. So filling the buffer, marks, and a CR at the
 * buffer's edge all stay the JDK's.
 */
public final class ReadLine extends Replacement {
  private static final String READER = "java/io/BufferedReader";

  public ReadLine() {
    super("BufferedReader.readLine", Kind.STRINGS, "also Files.lines and readAllLines");
  }

  @Override
  public List<String> owners() {
    return List.of(READER);
  }

  @Override
  public void place(ClassEdit owner, boolean profile) throws Unrecognized {
    String descriptor = "(Z[Z)Ljava/lang/String;";
    MethodNode method;
    try {
      // JDK 21 keeps the loop apart from the locking.
      method = owner.method("implReadLine", descriptor);
    } catch (Unrecognized e) {
      method = owner.method("readLine", descriptor);
    }
    Code code = new Code(method);
    int start = loopStart(code, method.instructions.size());
    Insert out = new Insert(hook());
    out.visitVarInsn(ALOAD, 0);
    out.visitFieldInsn(GETFIELD, READER, "cb", "[C");
    out.visitVarInsn(ALOAD, 0);
    out.visitFieldInsn(GETFIELD, READER, "nChars", "I");
    method.instructions.insertBefore(code.at(start), out.call("skip", "(I[CI)I").instructions);
  }

  /** The store of the first index of a loop that does nothing for a char but LF and CR. */
  private static int loopStart(Code code, int size) throws Unrecognized {
    int at = 0;
    while (!code.has(
        at, ISTORE, ILOAD, ALOAD, GETFIELD, IF_ICMPGE, ALOAD, GETFIELD, ILOAD, CALOAD)) {
      require(++at < size);
    }
    require(code.has(at + 9, ISTORE, ILOAD, BIPUSH, IF_ICMPEQ, ILOAD, BIPUSH, IF_ICMPNE));
    require(code.member(at + 3).equals(READER + ".nChars") && code.slot(at + 2) == 0);
    require(code.member(at + 6).equals(READER + ".cb") && code.slot(at + 5) == 0);
    require(code.slot(at + 1) == code.slot(at) && code.slot(at + 7) == code.slot(at));
    require(code.slot(at + 10) == code.slot(at + 9) && code.slot(at + 13) == code.slot(at + 9));
    require(((IntInsnNode) code.at(at + 11)).operand == '\n');
    require(((IntInsnNode) code.at(at + 14)).operand == '\r');
    int next = code.landing(at + 15);
    require(code.has(next, IINC, GOTO) && code.landing(next + 1) == at + 1);
    return at;
  }

  @Override
  public Map<String, Integer> thresholds(Limits limits, boolean profile) {
    return Map.of("from", Long.BYTES, "near", StringDefaults.NEAR_LINE_END);
  }

  @Override
  public List<Object> answers(boolean profile) throws IOException {
    List<Object> answers = new ArrayList<>();
    String line = StringMethod.samples(60).get(1);
    String text = line + "\n\r\nab\r" + line + "\r\n\t" + line + line;
    for (int size : new int[] {text.length(), text.indexOf("\r\n\t") + 1, 13}) {
      BufferedReader reader = new BufferedReader(new StringReader(text), size);
      for (String read; (read = reader.readLine()) != null; ) {
        answers.add(read);
      }
    }
    return answers;
  }

  @Override
  public boolean hasProfiler() {
    return false;
  }

  /** Reads the first {@link #near} chars of a line in words, and has Rust search beyond them. */
  @SuppressWarnings("NonFinalStaticField")
  public abstract static class Hook extends Hooks {
    private static final long ONES = 0x0001000100010001L;
    private static final long TOPS = ONES << 15;
    private static final long LIMIT = ('\r' + 1) * ONES;
    static final int V = Integer.getInteger("V", 0);
    private static final int BLOCK = 16;

    static Hook worker;
    static int from = Integer.MAX_VALUE;
    static int near = Integer.MAX_VALUE;

    /** An index from {@code at} on, and before {@code end}, with no LF or CR between. */
    @ForceInline
    public static int skip(int at, char[] chars, int end) {
      // A faulty Reader can claim more chars than the buffer holds.
      int last = Math.min(end, chars.length) - BLOCK;
      if (!Words.USABLE || at < 0 || last < 0 || last - at < from) {
        return at;
      }
      for (int far = at + Math.min(last - at, near); at < far; at += BLOCK) {
        long a = Words.at(chars, at);
        long b = Words.at(chars, at + 4);
        long c = Words.at(chars, at + 8);
        long d = Words.at(chars, at + 12);
        // Few chars lie below CR, and that test is half the work of the exact one.
        if (((Words.below(a, LIMIT) | Words.below(b, LIMIT) | Words.below(c, LIMIT) | Words.below(d, LIMIT)) & TOPS) != 0) {
          if (V == 1) return at;
          if (V == 2) {
            if ((Words.below(a, LIMIT) & TOPS) != 0) return at;
            if ((Words.below(b, LIMIT) & TOPS) != 0) return at + 4;
            return (Words.below(c, LIMIT) & TOPS) != 0 ? at + 8 : at + 12;
          }
          if (V == 3) {
            long ab = Words.below(a, LIMIT) & TOPS, bb = Words.below(b, LIMIT) & TOPS, cb = Words.below(c, LIMIT) & TOPS, db = Words.below(d, LIMIT) & TOPS;
            if (ab != 0) return at + (Long.numberOfTrailingZeros(ab) >> 4);
            if (bb != 0) return at + 4 + (Long.numberOfTrailingZeros(bb) >> 4);
            if (cb != 0) return at + 8 + (Long.numberOfTrailingZeros(cb) >> 4);
            return at + 12 + (Long.numberOfTrailingZeros(db) >> 4);
          }
          long found = gather(a) | gather(b) << 4 | gather(c) << 8 | gather(d) << 12;
          if (found != 0) {
            return at + Long.numberOfTrailingZeros(found);
          }
        }
      }
      return at < last ? at + call(chars, at, last) : at;
    }

    /** A bit for each of four lanes. The lowest that is set is that of the first LF or CR. */
    @ForceInline
    private static long gather(long word) {
      long tops = (Words.below(word ^ ('\n' * ONES), ONES) | Words.below(word ^ ('\r' * ONES), ONES)) & TOPS;
      return (tops * 0x0000200040008001L) >>> 60;
    }

    @Fallible
    private static int call(char[] chars, int at, int end) {
      return worker.count(chars, at, end);
    }

    /** How many chars from {@code at} are known to end no line. */
    protected abstract int count(char[] chars, int at, int end);
  }

  static final class Worker extends Hook {
    private final Service service;

    Worker(Service service) {
      this.service = service;
    }

    @Override
    protected int count(char[] chars, int at, int end) {
      if (!service.isOpen()) {
        return 0;
      }
      Meter meter = service.meter();
      long begun = meter.begin(end - at);
      int count = StringOffload.lineEnd(chars, at, end) - at;
      meter.end(begun, 2L * count);
      return count;
    }
  }
}
