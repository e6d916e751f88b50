package dev.ringfort.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.ringfort.operator");

    @Test
    void packagesFormNoCycles() {
        slices().matching("dev.ringfort.operator.(*)..")
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void plannersHaveNoClient() {
        noClasses()
                .that()
                .resideInAnyPackage("..cluster", "..keyspace")
                .and()
                .haveNameNotMatching(".*(Reconciler|Observer|Actions)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*Client|.*\\.Survey|.*\\.Reporter")
                .check(CLASSES);
    }
}
