package dev.loopspec.adapters;

import dev.loopspec.spi.JsEngine;
import java.io.IOException;
import java.util.function.Consumer;
import org.htmlunit.WebClient;
import org.htmlunit.html.HtmlPage;
import org.htmlunit.javascript.SilentJavaScriptErrorListener;

/** Runs a script in a blank page of the HtmlUnit browser. */
public final class HtmlUnitEngine implements JsEngine {
  @Override
  public void run(String source, Consumer<String> print) throws IOException {
    try (WebClient browser = new WebClient()) {
      browser.setAlertHandler((page, line) -> print.accept(line));
      browser.setJavaScriptErrorListener(new SilentJavaScriptErrorListener());
      HtmlPage page = browser.getPage("about:blank");
      page.executeJavaScript("console.log = function () { alert([].join.call(arguments, ' ')); };");
      page.executeJavaScript(source);
      while (browser.waitForBackgroundJavaScript(1000) > 0 && !Thread.interrupted()) {
        // Keep waiting. HtmlUnit runs the script's timers on a thread of its own.
      }
    }
  }
}
