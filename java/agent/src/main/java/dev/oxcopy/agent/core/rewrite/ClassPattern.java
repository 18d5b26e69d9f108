package dev.oxcopy.agent.core.rewrite;

/** A class name in which {@code *} stands for any characters. It takes in nested classes too. */
public final class ClassPattern {
  private final String text;
  private final String[] parts;

  public ClassPattern(String text) {
    this.text = text;
    parts = text.replace('.', '/').split("\\*", -1);
  }

  /** Takes an internal name, such as {@code java/util/Map$Entry}. */
  public boolean matches(String name) {
    for (int end = name.length(); end > 0; end = name.lastIndexOf('$', end - 1)) {
      if (matchesWhole(name.substring(0, end))) {
        return true;
      }
    }
    return false;
  }

  private boolean matchesWhole(String name) {
    if (parts.length == 1 || !name.startsWith(parts[0])) {
      return name.equals(parts[0]);
    }
    int at = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      at = name.indexOf(parts[i], at);
      if (at < 0) {
        return false;
      }
      at += parts[i].length();
    }
    String last = parts[parts.length - 1];
    return name.length() - last.length() >= at && name.endsWith(last);
  }

  @Override
  public String toString() {
    return text;
  }
}
