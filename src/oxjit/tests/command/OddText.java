import jdk.jfr.Event;
import jdk.jfr.Label;

/** Puts surrogates into a flight recording's constants, events and metadata. */
public final class OddText {
  private static final String SMILE = "\uD83D\uDE00"; // A smiling face.

  @Label(SMILE)
  static final class Note extends Event {
    String text;
    char half = SMILE.charAt(0);
  }

  private OddText() {}

  static int bigger(int i) {
    return i + 1;
  }

  public static void main(String[] args) throws InterruptedException {
    Runnable work =
        () -> {
          for (int i = 0; i < 50_000_000; i = bigger(i)) {
            if (i < 10) {
              Note note = new Note();
              // The recorder pools a long string that comes again.
              note.text = SMILE.repeat(i < 5 ? 1 : 20);
              note.commit();
            }
          }
        };
    Thread thread = new Thread(work, SMILE + '\0');
    thread.start();
    thread.join();
  }
}
