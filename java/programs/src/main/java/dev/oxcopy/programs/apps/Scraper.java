package dev.oxcopy.programs.apps;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Entities;

/** Parses a forum's pages with jsoup, and takes each post's author and text from them. */
final class Scraper implements Program {
  private static final String SITE = "https://forum.example";
  private static final String POST =
      """
      <article class="post" id="p%s" data-time="%s">
        <header><a class="author" href="/users/%s">%3$s</a> in <em>%s</em></header>
        <div class="body"><p>%s</p></div>
        <ul class="actions"><li><a href="/reply/%1$s">Reply</a><li><a href="#p%1$s">Link</a></ul>
      </article>
      """;

  private final List<byte[]> pages = new ArrayList<>();
  private final List<String> expected = new ArrayList<>();
  private final List<String> scraped = new ArrayList<>();

  Scraper(Data data) {
    for (int page = 0; page < 20; page++) {
      StringBuilder html = new StringBuilder("<!DOCTYPE html><title>Forum</title><main>\n");
      for (Event e : data.events(50, 300)) {
        html.append(
            POST.formatted(e.id(), e.time(), e.user(), e.service(), Entities.escape(e.text())));
        expected.add(SITE + "/users/" + e.user());
        expected.add(e.text());
      }
      pages.add(html.append("</main>").toString().getBytes(UTF_8));
    }
  }

  @Override
  public void run() throws IOException {
    scraped.clear();
    for (byte[] page : pages) {
      Document document = Jsoup.parse(new ByteArrayInputStream(page), "UTF-8", SITE);
      for (Element post : document.select("article.post")) {
        scraped.add(post.expectFirst("a.author").absUrl("href"));
        scraped.add(post.expectFirst(".body > p").wholeText());
      }
    }
  }

  @Override
  public int check() {
    return Program.require(expected, scraped);
  }
}
