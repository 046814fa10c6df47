package dev.loopspec.internal.conformance.output;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SpecPageTest {
  @Test
  void everyLinkLeadsToItsDefinition() {
    String html = SpecPage.html();
    Set<String> targets =
        Pattern.compile("href=\"#([^\"]+)")
            .matcher(html)
            .results()
            .map(link -> link.group(1))
            .collect(Collectors.toSet());
    assertTrue(
        targets.containsAll(Set.of("drain", "exit.microtasks-run", "lists-of-timers")),
        targets.toString());
    assertEquals(
        List.of(), targets.stream().filter(id -> !html.contains("id=\"" + id + "\"")).toList());
    String prose = html.replaceAll("(?s)<pre>.*?</pre>", "");
    assertFalse(prose.contains("["), "a link has no definition");
  }
}
