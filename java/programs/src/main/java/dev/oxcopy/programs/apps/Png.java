package dev.oxcopy.programs.apps;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;

/** Writes a line chart and a photo-like thumbnail as PNG, and reads them back. */
final class Png implements Program {
  private final List<BufferedImage> images = new ArrayList<>();
  private final List<BufferedImage> decoded = new ArrayList<>();

  Png(Path inputs) throws IOException {
    ImageIO.setUseCache(false);
    images.add(ImageIO.read(inputs.resolve("chart.png").toFile()));
    images.add(ImageIO.read(inputs.resolve("photo.png").toFile()));
  }

  @Override
  public void run() throws IOException {
    decoded.clear();
    for (BufferedImage image : images) {
      ByteArrayOutputStream png = new ByteArrayOutputStream();
      ImageIO.write(image, "png", png);
      decoded.add(ImageIO.read(new ByteArrayInputStream(png.toByteArray())));
    }
  }

  @Override
  public int check() {
    return Program.require(pixels(images), pixels(decoded));
  }

  private static List<ByteBuffer> pixels(List<BufferedImage> images) {
    return images.stream()
        .map(image -> (DataBufferByte) image.getRaster().getDataBuffer())
        .map(buffer -> ByteBuffer.wrap(buffer.getData()))
        .toList();
  }

  static void write(Path inputs) throws IOException {
    Random random = new Random(1);
    ImageIO.write(chart(random), "png", inputs.resolve("chart.png").toFile());
    ImageIO.write(photo(random), "png", inputs.resolve("photo.png").toFile());
  }

  private static BufferedImage chart(Random random) {
    BufferedImage image = new BufferedImage(640, 360, BufferedImage.TYPE_INT_RGB);
    Graphics2D pen = image.createGraphics();
    pen.fillRect(0, 0, 640, 360);
    pen.setColor(Color.LIGHT_GRAY);
    for (int y = 20; y < 360; y += 40) {
      pen.drawLine(0, y, 640, y);
    }
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    pen.setStroke(new BasicStroke(1.5f));
    for (int series = 0; series < 5; series++) {
      Path2D line = new Path2D.Double();
      double y = 60 + 60 * series;
      line.moveTo(0, y);
      for (int x = 4; x <= 640; x += 4) {
        y += 5 * random.nextGaussian();
        line.lineTo(x, y);
      }
      pen.setColor(Color.getHSBColor(series / 5f, 0.8f, 0.7f));
      pen.draw(line);
    }
    pen.dispose();
    return image;
  }

  /** Smooth shades, with the grain of a camera's sensor. */
  private static BufferedImage photo(Random random) {
    BufferedImage image = new BufferedImage(240, 180, BufferedImage.TYPE_INT_RGB);
    for (int y = 0; y < 180; y++) {
      for (int x = 0; x < 240; x++) {
        double hue = 0.3 + 0.2 * Math.sin(x / 70.0 + y / 45.0);
        double light = 0.6 + 0.25 * Math.sin(x / 23.0) * Math.cos(y / 31.0);
        light += 0.01 * random.nextGaussian();
        image.setRGB(x, y, Color.HSBtoRGB((float) hue, 0.4f, (float) light));
      }
    }
    return image;
  }
}
