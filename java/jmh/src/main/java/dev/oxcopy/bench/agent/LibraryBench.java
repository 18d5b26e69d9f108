package dev.oxcopy.bench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.StringValue;
import dev.oxcopy.bench.Check;
import dev.oxcopy.bench.utf8.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.Arrays;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.TearDown;

/** Other people's code that turns text into UTF-8 and back. None of it knows of oxcopy. */
public class LibraryBench extends Texts {
  /** Does the job on the sample of this number. */
  private interface Job {
    Object run(int sample) throws IOException;
  }

  @Param("kafka-write")
  public String job;

  private Job chosen;

  /** Turns the job's result back into text. */
  private Job asText;

  private int count;
  private int turn;

  @Override
  public void makeSamples() throws IOException {
    super.makeSamples();
    String[] strings = strings();
    byte[][] bytes = bytes();
    count = strings.length;
    switch (job) {
      case "kafka-write" -> {
        StringSerializer serializer = new StringSerializer();
        chosen = i -> serializer.serialize("topic", strings[i]);
        asText = i -> new String((byte[]) chosen.run(i), UTF_8);
      }
      case "kafka-read" -> {
        StringDeserializer deserializer = new StringDeserializer();
        asText = chosen = i -> deserializer.deserialize("topic", bytes[i]);
      }
      case "protobuf-read" -> {
        byte[][] messages = each(i -> StringValue.of(strings[i]).toByteArray());
        asText = chosen = i -> StringValue.parseFrom(messages[i]).getValue();
      }
      case "jackson-read" -> {
        ObjectMapper mapper = new ObjectMapper();
        byte[][] documents = each(i -> mapper.writeValueAsBytes(strings[i]));
        asText = chosen = i -> mapper.readValue(documents[i], String.class);
      }
      case "reader" -> useReader(bytes);
      default -> throw new IllegalArgumentException("There is no job called " + job);
    }
  }

  /** Each sample arrives as one piece, as a message does from a socket, and ends in a line feed. */
  private void useReader(byte[][] bytes) throws IOException {
    byte[][] lines = each(i -> Arrays.copyOf(bytes[i], bytes[i].length + 1));
    Arrays.stream(lines).forEach(line -> line[line.length - 1] = '\n');
    Inbox inbox = new Inbox();
    Reader reader = new InputStreamReader(inbox, UTF_8);
    CharBuffer chars = CharBuffer.allocate(8192);
    chosen =
        i -> {
          inbox.next = lines[i];
          return chars.limit(reader.read(chars.array()) - 1);
        };
    asText = i -> chosen.run(i).toString();
  }

  private byte[][] each(Job encode) throws IOException {
    byte[][] all = new byte[count][];
    for (int i = 0; i < count; i++) {
      all[i] = (byte[]) encode.run(i);
    }
    return all;
  }

  @Benchmark
  public Object run() throws IOException {
    turn = (turn + 1) & (count - 1);
    return chosen.run(turn);
  }

  @TearDown
  public void checkResult() throws IOException, ClassNotFoundException {
    AgentSuite.requireHook("java.lang.OxcopyGetBytes");
    String actual = (String) asText.run(0);
    Check.that(actual.equals(strings()[0]));
  }

  /** Gives one whole message for each read. */
  private static final class Inbox extends InputStream {
    byte[] next = {};

    @Override
    public int read(byte[] into, int offset, int length) {
      System.arraycopy(next, 0, into, offset, next.length);
      return next.length;
    }

    @Override
    public int read() {
      throw new UnsupportedOperationException();
    }
  }
}
