package dev.oxcopy.programs.apps;

import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.zip.GZIPInputStream;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** Tomcat serves pages of records as JSON, with its own compression on, to a client on loopback. */
final class WebService implements Program {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int PAGES = 40;
  private static final int PAGE_RECORDS = 20;

  private final List<Event> events;
  private final int port;
  private final List<ByteBuffer> expected = new ArrayList<>();
  private final List<byte[]> answers = new ArrayList<>();

  WebService(Data data, Path own) throws IOException, LifecycleException {
    events = data.events(PAGES * PAGE_RECORDS, 300);
    for (int page = 0; page < PAGES; page++) {
      expected.add(ByteBuffer.wrap(JsonLines.JSON.writeValueAsBytes(page(page))));
    }
    Logger.getLogger("").setLevel(Level.WARNING);
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(own.toString());
    tomcat.setPort(0);
    Connector connector = tomcat.getConnector();
    connector.setProperty("address", LOOPBACK.getHostAddress());
    connector.setProperty("compression", "on");
    tomcat.addContext("", null);
    tomcat.addServlet("", "events", new EventServlet()).addMapping("/events");
    tomcat.start();
    port = connector.getLocalPort();
  }

  private List<Event> page(int page) {
    return events.subList(page * PAGE_RECORDS, (page + 1) * PAGE_RECORDS);
  }

  private final class EventServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      List<Event> page = page(Integer.parseInt(request.getParameter("page")));
      response.setContentType("application/json");
      JsonLines.JSON.writeValue(response.getOutputStream(), page);
    }
  }

  @Override
  public void run() throws IOException {
    answers.clear();
    try (Socket socket = new Socket(LOOPBACK, port)) {
      InputStream in = new BufferedInputStream(socket.getInputStream());
      for (int page = 0; page < PAGES; page++) {
        String request =
            "GET /events?page=" + page + " HTTP/1.1\r\nHost: shop\r\nAccept-Encoding: gzip\r\n\r\n";
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        answers.add(chunkedBody(in));
      }
    }
  }

  /** The client speaks HTTP itself, as a client library would compete with Tomcat for the JIT. */
  private static byte[] chunkedBody(InputStream in) throws IOException {
    Program.require("HTTP/1.1 200", line(in));
    while (!line(in).isEmpty()) {
      // Skips a header.
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    int size;
    do {
      size = Integer.parseInt(line(in), 16);
      body.write(in.readNBytes(size));
      line(in);
    } while (size > 0);
    return body.toByteArray();
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.read(); c != '\n' && c >= 0; c = in.read()) {
      line.append((char) c);
    }
    return line.toString().strip();
  }

  @Override
  public int check() throws IOException {
    List<ByteBuffer> pages = new ArrayList<>();
    for (byte[] answer : answers) {
      try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(answer))) {
        pages.add(ByteBuffer.wrap(in.readAllBytes()));
      }
    }
    return Program.require(expected, pages);
  }

  @Override
  public boolean callerIsClient() {
    return true;
  }
}
