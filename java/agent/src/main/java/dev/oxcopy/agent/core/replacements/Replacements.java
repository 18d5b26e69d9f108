package dev.oxcopy.agent.core.replacements;

import dev.oxcopy.agent.core.replacements.copies.ArrayCopy;
import dev.oxcopy.agent.core.replacements.copies.CopyOf;
import dev.oxcopy.agent.core.replacements.strings.ChangeCase;
import dev.oxcopy.agent.core.replacements.strings.EqualsIgnoreCase;
import dev.oxcopy.agent.core.replacements.strings.Replace;
import dev.oxcopy.agent.core.replacements.text.Decoder;
import dev.oxcopy.agent.core.replacements.text.Encoder;
import dev.oxcopy.agent.core.replacements.text.GetBytes;
import dev.oxcopy.agent.core.replacements.text.NewString;
import dev.oxcopy.agent.core.replacements.text.ReadString;
import dev.oxcopy.agent.core.replacements.zip.Deflation;
import dev.oxcopy.agent.core.replacements.zip.Inflation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every replacement, in the order of the report. */
public final class Replacements {
  public static final List<Replacement> ALL =
      List.of(
          new GetBytes(),
          new NewString(),
          new ReadString(),
          new Decoder(),
          new Encoder(),
          new ChangeCase.Lower(),
          new ChangeCase.Upper(),
          new EqualsIgnoreCase(),
          new Replace(),
          new Inflation(),
          new Deflation(),
          new ArrayCopy(),
          new CopyOf());

  private Replacements() {}

  /** What each one serves, by name. The launch classes call this by reflection. */
  public static Map<String, String> describe() {
    Map<String, String> all = new LinkedHashMap<>();
    for (Replacement each : ALL) {
      all.put(each.name, each.about + (each.option() == null ? "" : "; needs " + each.option()));
    }
    return all;
  }
}
