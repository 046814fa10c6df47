package dev.loopspec.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.loopspec.api.PublicApi;
import dev.loopspec.cli.Run;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  static final JavaClasses ALL =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "spec",
                      "reference-impl",
                      "fixtures",
                      "harness",
                      "node-recorder",
                      "conformance-tests",
                      "kit",
                      "cli")
                  .map(module -> Run.ROOT.resolve(module + "/target/classes"))
                  .toList());

  private static final String[] HIDDEN = {"dev.loopspec.internal..", "dev.loopspec.cli.."};

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.loopspec.(**)").should().beFreeOfCycles().check(ALL);
  }

  @ParameterizedTest
  @CsvSource({
    "spec, spec",
    "reference-impl, reference",
    "fixtures, fixtures",
    "harness, harness",
    "conformance-tests, conformance",
    "node-recorder, recorder",
    "kit, kit"
  })
  void anInternalPackageIsNamedAfterItsModule(String module, String name) {
    classes()
        .that()
        .resideInAPackage("dev.loopspec.internal..")
        .should()
        .resideInAPackage("dev.loopspec.internal." + name + "..")
        .check(new ClassFileImporter().importPath(Run.ROOT.resolve(module + "/target/classes")));
  }

  @Test
  void aPublicTypeIsMarkedOrHidden() {
    classes()
        .that()
        .arePublic()
        .and()
        .areTopLevelClasses()
        .and()
        .resideOutsideOfPackages(HIDDEN)
        .should()
        .beAnnotatedWith(PublicApi.class)
        .check(ALL);
    noClasses()
        .that()
        .resideInAnyPackage(HIDDEN)
        .should()
        .beAnnotatedWith(PublicApi.class)
        .check(ALL);
  }

  @Test
  void theCheckerAndTheReferenceLoopShareNoCode() {
    noClasses()
        .that()
        .resideInAPackage("dev.loopspec.reference..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.loopspec.internal.spec.check..")
        .check(ALL);
  }
}
