package dev.loopspec.programs;

import dev.loopspec.programs.Http.Response;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.io.FileIo;
import dev.loopspec.reference.io.TcpServer;
import dev.loopspec.reference.promise.Promise;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;

/**
 * An example HTTP server. It builds each answer from a file, an HTTP call and a database query,
 * while an interval timer keeps firing.
 */
public final class Shop {
  private static final Duration TICK = Duration.ofMillis(100);

  private final ReferenceLoop loop;
  private final Path template;
  private final URI prices;
  private final Stock stock;
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /**
   * How often the interval has fired. Only the loop's thread uses this field, so it needs no lock.
   */
  private int ticks;

  Shop(ReferenceLoop loop, Path template, URI prices, Stock stock) {
    this.loop = loop;
    this.template = template;
    this.prices = prices;
    this.stock = stock;
  }

  /**
   * Starts the shop, and a price service for the shop to call. The only argument is the path of the
   * page template.
   */
  public static void main(String[] arguments) throws SQLException {
    if (arguments.length != 1) {
      System.err.println("usage: Shop TEMPLATE");
      System.exit(2);
    }
    try (ReferenceLoop loop = new ReferenceLoop();
        Stock stock = new Stock()) {
      loop.run(
          () -> {
            TcpServer prices =
                Http.serve(loop, item -> Promise.resolve(loop, Response.ok(item.length() + ".50")));
            URI shop = new Shop(loop, Path.of(arguments[0]), Http.uriOf(prices), stock).open();
            System.out.println("Try " + shop + "tea");
          });
    }
  }

  URI open() {
    loop.setInterval(() -> ticks++, TICK);
    return Http.uriOf(Http.serve(loop, this::answer));
  }

  int ticks() {
    return ticks;
  }

  private Promise<Response> answer(String item) {
    return Promise.ofBlocking(loop, () -> stock.amountOf(item))
        .thenCompose(
            amount ->
                amount.isPresent()
                    ? page(item, amount.getAsInt())
                    : Promise.resolve(loop, new Response("404 Not Found", "no such item")));
  }

  private Promise<Response> page(String item, int amount) {
    return priceOf(item)
        .thenCompose(
            price ->
                FileIo.read(loop, template)
                    .then(bytes -> new String(bytes, StandardCharsets.UTF_8))
                    .then(text -> Response.ok(text.formatted(item, amount, price, ticks))));
  }

  private Promise<String> priceOf(String item) {
    HttpRequest request = HttpRequest.newBuilder(prices.resolve(item)).build();
    return Promise.ofStage(loop, client.sendAsync(request, HttpResponse.BodyHandlers.ofString()))
        .then(
            response -> {
              if (response.statusCode() != 200) {
                throw new IOException("the price service answered " + response.statusCode());
              }
              return response.body();
            });
  }
}
