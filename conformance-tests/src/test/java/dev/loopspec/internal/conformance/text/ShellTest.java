package dev.loopspec.internal.conformance.text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class ShellTest {
  private static final List<String> WORDS =
      List.of("my tool", "--only", "-Da.b=c", "Odd$Name", "it's 5%");

  @Test
  void eachShellGetsItsOwnQuotes() {
    assertEquals("'my tool' --only -Da.b=c 'Odd$Name' 'it'\\''s 5%'", Shell.POSIX.command(WORDS));
    assertEquals(
        "& 'my tool' --only '-Da.b=c' 'Odd$Name' 'it''s 5%'", Shell.POWERSHELL.command(WORDS));
    assertEquals(
        "\"my tool\" --only \"-Da.b=c\" \"Odd$Name\" \"it's 5\"^%\"\"", Shell.CMD.command(WORDS));
    assertEquals("\"C:\\a b\\\\\"", Shell.CMD.command(List.of("C:\\a b\\")));
  }

  @Test
  void theShellBehindABatchFileIsFound() {
    String cmd = "C:\\Windows\\System32\\cmd.exe";
    assertEquals(Shell.CMD, Shell.among(List.of(cmd, "C:\\Windows\\explorer.exe")));
    assertEquals(Shell.POWERSHELL, Shell.among(List.of(cmd, "C:\\PowerShell\\7\\pwsh.exe")));
    assertEquals(Shell.POSIX, Shell.among(List.of(cmd, "C:\\Git\\usr\\bin\\bash.exe")));
  }
}
