package dev.loopspec.programs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.loopspec.programs.Http.Response;
import dev.loopspec.reference.ReferenceLoop;
import dev.loopspec.reference.promise.Promise;
import dev.loopspec.reference.promise.Resolvers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ShopTest {
  private final ReferenceLoop loop = new ReferenceLoop();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private volatile Function<String, Promise<Response>> prices =
      item -> Promise.resolve(loop, Response.ok("price-of-" + item));
  private Path template;
  private Stock stock;
  private Shop shop;
  private URI uri;
  private CompletableFuture<Void> running;

  @BeforeEach
  void open(@TempDir Path folder) throws Exception {
    template = Files.copy(Path.of("shop-template.txt"), folder.resolve("template"));
    stock = new Stock();
    CompletableFuture<URI> opened = new CompletableFuture<>();
    Runnable main =
        () -> {
          shop =
              new Shop(
                  loop, template, Http.uriOf(Http.serve(loop, item -> prices.apply(item))), stock);
          opened.complete(shop.open());
        };
    running = CompletableFuture.runAsync(() -> loop.run(main), task -> new Thread(task).start());
    uri = opened.get();
  }

  @AfterEach
  void close() throws SQLException {
    loop.close();
    running.join();
    stock.close();
  }

  private CompletableFuture<String> get(String item) {
    return client
        .sendAsync(
            HttpRequest.newBuilder(uri.resolve(item)).build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(response -> response.statusCode() + " " + response.body().strip());
  }

  @Test
  void eachOfManyRequestsGetsItsOwnAnswerFromAllThreeSources() {
    List<CompletableFuture<String>> answers =
        IntStream.range(0, 40).mapToObj(n -> get(n % 2 == 0 ? "tea" : "coffee")).toList();
    for (int n = 0; n < answers.size(); n++) {
      assertEquals(
          n % 2 == 0
              ? "200 tea: 12 in stock at price-of-tea each"
              : "200 coffee: 7 in stock at price-of-coffee each",
          answers.get(n).join().replaceFirst(" \\(tick \\d+\\)$", ""));
    }
  }

  @Test
  void theIntervalTicksWhileARequestWaits() throws Exception {
    Files.writeString(template, "%3$s %4$d");
    prices =
        item -> {
          Resolvers<Response> price = Promise.withResolvers(loop);
          int asked = shop.ticks();
          loop.setInterval(
              () -> {
                if (shop.ticks() >= asked + 2) {
                  price.resolve(Response.ok(Integer.toString(asked)));
                }
              },
              Duration.ofMillis(10));
          return price.promise();
        };
    String[] words = get("tea").get().split(" ", -1);
    assertTrue(Integer.parseInt(words[2]) >= Integer.parseInt(words[1]) + 2);
  }

  @Test
  void eachSourcesFailureIsAnAnswerAndTheShopGoesOn() throws IOException {
    assertEquals("404 no such item", get("gold").join());
    Files.delete(template);
    assertEquals("500 " + new NoSuchFileException(template.toString()), get("tea").join());
    prices = item -> Promise.resolve(loop, new Response("503 Service Unavailable", ""));
    assertEquals("500 " + new IOException("the price service answered 503"), get("tea").join());
  }

  @Test
  void whatIsNotAGetIsRefused() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), uri.getPort())) {
      socket.getOutputStream().write("hello\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
      String answer = new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertTrue(answer.startsWith("HTTP/1.1 400 "), answer);
    }
  }
}
