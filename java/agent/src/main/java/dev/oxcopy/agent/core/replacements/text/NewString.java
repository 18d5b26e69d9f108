package dev.oxcopy.agent.core.replacements.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.tree.MethodNode;

/** The constructor that decodes, and replaces errors. */
public final class NewString extends StringDecoding {
  public NewString() {
    super("new String", "UTF-8; also ByteArrayOutputStream.toString");
  }

  @Override
  public void place(ClassEdit owner) throws Unrecognized {
    // After JDK 25 the constructor calls a static method. Of the others, the second is that of 17.
    String decoder = "([BII)Ljava/lang/String;";
    MethodNode method =
        owner.has("utf8", decoder)
            ? owner.method("utf8", decoder)
            : owner.method(
                "<init>", "(Ljava/nio/charset/Charset;[BII)V", "([BIILjava/nio/charset/Charset;)V");
    TextSites.decode(method, hook(), "lenient");
  }

  @Override
  public List<Object> answers() {
    List<Object> answers = new ArrayList<>();
    for (byte[] bytes : TextSamples.bytes()) {
      answers.add(new String(bytes, UTF_8));
      answers.add(new String(bytes, 1, bytes.length - 2, UTF_8));
      answers.add(new String(bytes, ISO_8859_1));
    }
    return answers;
  }
}
