package dev.loopspec.system;

import java.util.Random;

/** A random script whose callbacks read and change one variable, and act on what they find. */
final class SharedStateScript {
  private static final int CALLBACKS = 5;

  private final Random random;
  private int made;

  SharedStateScript(Random random) {
    this.random = random;
  }

  String text() {
    return "const fs = require('fs');\nlet state = 0, timer;\n"
        + schedule()
        + "\n"
        + schedule()
        + "\n"
        + schedule()
        + "\n";
  }

  private String schedule() {
    if (made == CALLBACKS) {
      return "";
    }
    String body = body(++made);
    int delay = 1 + random.nextInt(4);
    return switch (random.nextInt(9)) {
      case 0 -> "setTimeout(" + body + ", " + delay + ");";
      case 1 -> "timer = setTimeout(" + body + ", " + delay + ");";
      case 2, 3 -> "setImmediate(" + body + ");";
      case 4 -> "process.nextTick(" + body + ");";
      case 5 -> "Promise.resolve().then(" + body + ");";
      case 6 -> "fs.stat('.', " + body + ");";
      case 7 -> "fs.promises.readFile(__filename).then(" + body + ");";
      default ->
          "Promise.race([fs.promises.stat('.').then(() => 1), new Promise((done) => setTimeout(done, "
              + delay
              + ", 2))]).then((won) => { state += won; }).then("
              + body
              + ");";
    };
  }

  private String body(int number) {
    String action =
        switch (random.nextInt(5)) {
          case 0 -> schedule();
          case 1 -> "if (state % 2) { " + schedule() + " }";
          case 2 -> "if (state > 1) clearTimeout(timer);";
          case 3 -> "if (state < 9) timer?.refresh();";
          default -> "";
        };
    return "() => { "
        + action
        + " state = state * 2 + "
        + number
        + "; console.log('"
        + number
        + ": ' + state); }";
  }
}
