package dev.ringfort.server;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.elements.GivenClassesConjunction;
import dev.ringfort.core.port.LocalDisk;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The shape of the node's code, which lets a cluster run in one JVM, and on one thread from a seed. */
class ArchitectureTest {
    private static final Pattern REAL_WORLD_CLASSES = Pattern.compile(String.join(
            "|",
            "java\\.util\\.Timer",
            "java\\.security\\.SecureRandom",
            "java\\.util\\.concurrent\\.(Executors|\\w*ExecutorService|\\w*ThreadPoolExecutor|ForkJoin\\w+)",
            "java\\.util\\.concurrent\\.(ThreadLocalRandom|CountDownLatch|Semaphore|\\w*Blocking\\w+|locks\\.LockSupport)",
            "java\\.nio\\.file\\.Files",
            "java\\.nio\\.channels\\.\\w*Channel",
            "java\\.io\\.(File|RandomAccessFile|File(In|Out)putStream)",
            "java\\.net\\.\\w*Socket"));

    private static final Pattern REAL_WORLD_CALLS = Pattern.compile(String.join(
            "|",
            "java\\.lang\\.System\\.(currentTimeMillis|nanoTime|getenv|getProperty)\\(.*",
            "java\\.time\\.\\w+\\.(now|system\\w*|tick\\w*)\\(.*",
            "java\\.lang\\.Math\\.random\\(\\)",
            "java\\.util\\.(UUID\\.randomUUID|(Random|SplittableRandom|Date)\\.<init>)\\(\\)",
            "java\\.util\\.Collections\\.shuffle\\(java\\.util\\.List\\)",
            "java\\.lang\\.Thread\\.(<init>|start\\w*|of\\w+|sleep|join)\\(.*",
            "java\\.util\\..*\\.parallel(Stream)?\\(\\)",
            "java\\.net\\.InetAddress\\.get(ByName|AllByName|LocalHost|HostName|CanonicalHostName)\\(.*",
            "java\\.util\\.concurrent\\.\\w*Future\\.(join|get|orTimeout|completeOnTimeout|delayedExecutor)\\(.*",
            "java\\.util\\.concurrent\\.CompletableFuture\\.\\w+Async\\((?!.*Executor).*"));

    private static JavaClasses classes;

    @BeforeAll
    static void importMainClasses() {
        classes = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .withImportOption(location -> !location.contains("-tests.jar"))
                .importPackages("dev.ringfort");
    }

    @Test
    void modulesDependOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("server")
                .definedBy("dev.ringfort.server..")
                .layer("cql")
                .definedBy("dev.ringfort.cql..")
                .layer("cluster")
                .definedBy("dev.ringfort.cluster..")
                .layer("storage")
                .definedBy("dev.ringfort.storage..")
                .layer("core")
                .definedBy("dev.ringfort.core..")
                .layer("admin")
                .definedBy("dev.ringfort.admin..")
                .whereLayer("cql")
                .mayOnlyAccessLayers("cluster", "storage", "core")
                .whereLayer("cluster")
                .mayOnlyAccessLayers("storage", "core")
                .whereLayer("storage")
                .mayOnlyAccessLayers("core")
                .whereLayer("core")
                .mayNotAccessAnyLayer()
                .whereLayer("admin")
                .mayNotAccessAnyLayer()
                .check(classes);
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("dev.ringfort.(**)").should().beFreeOfCycles().check(classes);
    }

    @Test
    void belowTheServerTimeRandomnessThreadsDiskAndNetworkComeOnlyThroughThePorts() {
        noClassBelowTheServer()
                .should()
                .accessTargetWhere(describe("reaches the real world or waits for a future", this::reachesRealWorld))
                .check(classes);
    }

    @Test
    void noStaticFieldCanBeReassigned() {
        // ANTLR generates that package, and leaves two tables of names open.
        fields().that()
                .areStatic()
                .and()
                .areDeclaredInClassesThat()
                .resideOutsideOfPackage("dev.ringfort.cql.grammar")
                .should()
                .beFinal()
                .check(classes);
    }

    @Test
    void noStaticFieldHoldsAMutableContainer() {
        noFields()
                .that(describe("hold a mutable container", ArchitectureTest::isMutableContainer))
                .should()
                .beStatic()
                .check(classes);
    }

    private static GivenClassesConjunction noClassBelowTheServer() {
        return noClasses()
                .that()
                .resideOutsideOfPackages("dev.ringfort.server..", "dev.ringfort.admin..")
                .and(not(belongToAnyOf(LocalDisk.class)));
    }

    private boolean reachesRealWorld(JavaAccess<?> access) {
        return REAL_WORLD_CLASSES.matcher(access.getTargetOwner().getName()).matches()
                || REAL_WORLD_CALLS.matcher(access.getTarget().getFullName()).matches();
    }

    private static boolean isMutableContainer(JavaField field) {
        JavaClass type = field.getRawType();
        return type.getPackageName().equals("java.util.concurrent.atomic")
                || type.isAssignableTo(ConcurrentMap.class)
                || (!type.isInterface() && (type.isAssignableTo(Collection.class) || type.isAssignableTo(Map.class)));
    }
}
