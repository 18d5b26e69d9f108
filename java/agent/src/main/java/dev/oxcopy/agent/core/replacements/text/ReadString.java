package dev.oxcopy.agent.core.replacements.text;

import dev.oxcopy.agent.core.rewrite.ClassEdit;
import dev.oxcopy.agent.core.rewrite.Code.Unrecognized;
import java.util.ArrayList;
import java.util.List;

/** The strict twin of the constructor, which throws at an error. */
public final class ReadString extends StringDecoding {
  public ReadString() {
    super("Files.readString", "UTF-8");
  }

  @Override
  public void place(ClassEdit owner) throws Unrecognized {
    // The name changes after JDK 25. The descriptor with a flag is that of 21 and 25.
    String plain = "([BII)Ljava/lang/String;";
    String name =
        owner.has("newStringUTF8OrThrow", plain) ? "newStringUTF8OrThrow" : "newStringUTF8NoRepl";
    TextSites.decode(owner.method(name, "([BIIZ)Ljava/lang/String;", plain), hook(), "strict");
  }

  @Override
  public List<Object> answers() throws ReflectiveOperationException {
    List<Object> answers = new ArrayList<>();
    for (byte[] bytes : TextSamples.bytes()) {
      answers.add(TextSamples.strictly("newString", bytes));
    }
    return answers;
  }
}
