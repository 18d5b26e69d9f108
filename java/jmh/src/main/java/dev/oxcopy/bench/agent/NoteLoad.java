package dev.oxcopy.bench.agent;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps {@link NoteService} busy over several connections, and checks every answer. It writes HTTP
 * by hand from one thread, as a client library would take more of the CPU than the service does.
 */
final class NoteLoad implements AutoCloseable {
  private static final int CONNECTIONS = 4;
  private static final int END_OF_HEADERS = 0x0D0A0D0A;

  private final List<byte[]> bodies = new ArrayList<>();
  private final List<byte[]> requests = new ArrayList<>();
  private final List<Socket> sockets = new ArrayList<>();
  private final List<InputStream> answers = new ArrayList<>();

  NoteLoad(int port, List<String> texts) throws IOException {
    ObjectMapper json = new ObjectMapper();
    for (String text : texts) {
      byte[] body =
          json.writeValueAsString(new NoteService.Note(bodies.size(), text)).getBytes(UTF_8);
      String head = "POST /notes HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n";
      byte[] start = head.replace("%d", Integer.toString(body.length)).getBytes(US_ASCII);
      bodies.add(body);
      requests.add(ByteBuffer.allocate(start.length + body.length).put(start).put(body).array());
    }
    for (int i = 0; i < CONNECTIONS; i++) {
      Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(30_000);
      sockets.add(socket);
      answers.add(new BufferedInputStream(socket.getInputStream(), 64 << 10));
    }
  }

  /** Posts for this long, with a request always under way on each connection. Returns the count. */
  long run(double seconds) throws IOException {
    long end = System.nanoTime() + (long) (seconds * 1e9);
    long sent = 0;
    for (long received = 0; received == 0 || received < sent; received++) {
      for (; sent < received + CONNECTIONS && System.nanoTime() - end < 0; sent++) {
        byte[] request = requests.get((int) (sent % requests.size()));
        sockets.get((int) (sent % CONNECTIONS)).getOutputStream().write(request);
      }
      receive(
          answers.get((int) (received % CONNECTIONS)),
          bodies.get((int) (received % bodies.size())));
    }
    return sent;
  }

  private static void receive(InputStream in, byte[] expected) throws IOException {
    for (int lastFour = 0; lastFour != END_OF_HEADERS; ) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException("the service closed the connection");
      }
      lastFour = lastFour << 8 | next;
    }
    if (!Arrays.equals(in.readNBytes(expected.length), expected)) {
      throw new IOException("the service's answer is wrong");
    }
  }

  @Override
  public void close() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
