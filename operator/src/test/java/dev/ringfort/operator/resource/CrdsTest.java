package dev.ringfort.operator.resource;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the committed CRDs equal to those that the classes generate. With {@code -Dcrds.write} it rewrites them. */
class CrdsTest {
    private static final List<Path> FOLDERS = List.of(Path.of("../crds"), Path.of("../charts/ringfort-operator/crds"));

    @TempDir
    Path generated;

    @ParameterizedTest
    @ValueSource(classes = {Cluster.class, Keyspace.class, Role.class, Backup.class, BackupSchedule.class})
    void theCommittedCrdIsTheGeneratedOne(Class<? extends HasMetadata> type) throws IOException {
        String yaml = generate(type);

        for (Path folder : FOLDERS) {
            Path file = folder.resolve(HasMetadata.getFullResourceName(type) + ".yaml");
            if (Boolean.getBoolean("crds.write")) {
                Files.writeString(file, yaml);
            }
            assertThat(file)
                    .as("after a change to the classes, run this test with -Dcrds.write")
                    .hasContent(yaml);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Cluster.class, Keyspace.class, Role.class, Backup.class, BackupSchedule.class})
    void everyFieldIsTypedAndDocumented(Class<? extends HasMetadata> type) throws IOException {
        var crd = new KubernetesSerialization().unmarshal(generate(type), CustomResourceDefinition.class);

        assertDocumented(
                type.getSimpleName(),
                crd.getSpec().getVersions().getFirst().getSchema().getOpenAPIV3Schema());
    }

    private static void assertDocumented(String path, JSONSchemaProps schema) {
        assertThat(schema.getDescription()).as(path).isNotBlank();
        assertThat(schema.getType() != null || schema.getXKubernetesIntOrString() != null)
                .as("%s has a type", path)
                .isTrue();
        if (path.endsWith(".affinity")) {
            return; // Kubernetes' own type, which its own reference documents.
        }
        JSONSchemaProps object =
                schema.getItems() == null ? schema : schema.getItems().getSchema();
        object.getProperties().forEach((name, field) -> assertDocumented(path + "." + name, field));
    }

    private String generate(Class<? extends HasMetadata> type) throws IOException {
        new CRDGenerator()
                .customResourceClasses(List.of(type))
                .withPostProcessor(new ColumnsAsDeclared(type))
                .withMinQuotes(true)
                .inOutputDir(generated.toFile())
                .generate();
        return Files.readString(generated.resolve(HasMetadata.getFullResourceName(type) + "-v1.yml"));
    }

    /** The generator sorts the columns of {@code kubectl get} by their paths, which would put Age first. */
    private record ColumnsAsDeclared(Class<?> type) implements CRDPostProcessor {
        @Override
        public HasMetadata process(HasMetadata crd, String crdSpecVersion) {
            List<String> declared = Arrays.stream(type.getAnnotationsByType(AdditionalPrinterColumn.class))
                    .map(AdditionalPrinterColumn::name)
                    .toList();
            ((CustomResourceDefinition) crd)
                    .getSpec()
                    .getVersions()
                    .getFirst()
                    .getAdditionalPrinterColumns()
                    .sort(Comparator.comparingInt(column -> declared.indexOf(column.getName())));
            return crd;
        }
    }
}
