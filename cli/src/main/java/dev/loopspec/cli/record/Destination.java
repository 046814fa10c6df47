package dev.loopspec.cli.record;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loopspec.internal.fixtures.BadInputException;
import dev.loopspec.internal.fixtures.Fixture;
import dev.loopspec.internal.fixtures.FixtureFolder;
import dev.loopspec.internal.fixtures.FixtureJson;
import dev.loopspec.internal.fixtures.TextFiles;
import dev.loopspec.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file in which one fixture is stored, with the checks that stop {@code record} from
 * overwriting an unrelated file.
 */
final class Destination {
  private final Path source;
  private final @Nullable Path folder;
  private final Path recording;

  /** The fixture goes into the given folder, or beside the source file if the folder is null. */
  Destination(Path source, @Nullable Path folder) {
    this.source = source;
    this.recording =
        FixtureFolder.recordingOf(folder == null ? source : folder.resolve(source.getFileName()));
    this.folder =
        isSameFile(recording.resolveSibling(source.getFileName()), source) ? null : folder;
  }

  Path recording() {
    return recording;
  }

  Optional<Fixture> old() {
    return Files.exists(recording) ? Optional.of(FixtureJson.read(recording)) : Optional.empty();
  }

  /**
   * Throws if the destination already belongs to another scenario or script, so that recording
   * {@code fresh} does not overwrite it.
   */
  void checkForScenario(Fixture fresh) {
    boolean isOthers =
        old()
            .map(
                old ->
                    !old.scriptDigest().equals(fresh.scriptDigest())
                        || !scenariosOf(old).equals(scenariosOf(fresh)))
            .orElseGet(() -> !FixtureFolder.scriptsOf(recording).isEmpty());
    if (isOthers) {
      throw new BadInputException(
          recording,
          "already exists as the fixture of a different file; rename one of the two files");
    }
  }

  private static List<Scenario> scenariosOf(Fixture fixture) {
    return fixture.variants().stream().map(Fixture.Variant::scenario).toList();
  }

  /**
   * Throws if recording the script would overwrite the fixture of something else. A fixture in the
   * script's own folder is taken to belong to that script, and may be replaced. A fixture in
   * another folder could belong to another script of the same name. So if it was recorded from
   * different source code, replacing it needs --replace.
   */
  void checkForScript(String digest, boolean replace) {
    Optional<String> recorded = old().map(Fixture::scriptDigest);
    if (recorded.equals(Optional.of(""))) {
      throw new BadInputException(
          recording,
          "already exists and was not recorded from a script, so it is not overwritten; rename it or the script");
    }
    List<Path> scripts = FixtureFolder.scriptsOf(recording);
    if (scripts.size() > 1) {
      throw new BadInputException(
          scripts.get(0), "would share its fixture with " + scripts.get(1) + "; rename one");
    }
    boolean isOthers =
        Stream.concat(
                recorded.stream(), scripts.stream().map(TextFiles::read).map(Fixture::digestOf))
            .anyMatch(other -> !other.equals(digest));
    if (folder != null && isOthers && !replace) {
      throw new BadInputException(
          scripts.isEmpty() ? recording : scripts.get(0),
          "was recorded from another script, or from an older version of "
              + source
              + "; rename one, or give --replace");
    }
  }

  /**
   * Copies the script beside its fixture. The copy may get the extension .mjs or .cjs, so that it
   * stays the same kind of module in its new folder.
   */
  void keepScript(String text, boolean isModule) {
    if (folder == null) {
      return;
    }
    String name = source.getFileName().toString();
    Path copy =
        folder.resolve(
            name.replaceFirst(
                "\\.([jt]s)$", isModule ? ".m$1" : isInModulePackage(folder) ? ".c$1" : ".$1"));
    List<Path> earlier = FixtureFolder.scriptsOf(recording);
    try {
      if (!earlier.isEmpty() && !Files.exists(copy)) {
        Files.move(earlier.get(0), copy);
      }
    } catch (IOException error) {
      throw new BadInputException(copy, "cannot be written: " + error);
    }
    if (!Files.exists(copy) || !TextFiles.read(copy).equals(text)) {
      TextFiles.write(copy, text);
    }
  }

  private static boolean isInModulePackage(Path folder) {
    return Stream.iterate(folder.toAbsolutePath().normalize(), Objects::nonNull, Path::getParent)
        .map(above -> above.resolve("package.json"))
        .filter(Files::isRegularFile)
        .findFirst()
        .filter(Destination::saysModule)
        .isPresent();
  }

  private static boolean saysModule(Path manifest) {
    try {
      return new ObjectMapper().readTree(manifest.toFile()).path("type").asText().equals("module");
    } catch (IOException error) {
      throw new BadInputException(
          manifest,
          "is not valid JSON, so Node would refuse to run scripts in its folder or subfolders");
    }
  }

  private static boolean isSameFile(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException missing) {
      return false;
    }
  }
}
