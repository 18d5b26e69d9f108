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
  public void place(ClassEdit owner, boolean profile) throws Unrecognized {
    // The first descriptor is that of 21 and 25, and the second that of 17.
    TextSites.decode(
        owner.method(
            "newStringUTF8NoRepl", "([BIIZ)Ljava/lang/String;", "([BII)Ljava/lang/String;"),
        hook());
  }

  @Override
  public List<Object> answers(boolean profile) throws ReflectiveOperationException {
    List<Object> answers = new ArrayList<>();
    for (byte[] bytes : TextSamples.bytes()) {
      answers.add(TextSamples.strictly("newStringNoRepl", bytes));
    }
    return answers;
  }
}
