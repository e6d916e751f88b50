package dev.ringfort.operator.resource;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** A keyspace of a cluster in the same namespace. */
@Group("ringfort.dev")
@Version("v1alpha1")
@ShortNames("rfks")
@Categories("ringfort")
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"description": "A keyspace of a Ringfort cluster. It is created, or adopted if it exists, and given the replication that is asked for.",
         "required": ["spec"],
         "properties": {
           "spec": {"description": "The keyspace that is wanted."},
           "status": {"description": "The keyspace as the operator last saw it."}}}
        """)
@ValidationRule(
        value = "has(self.spec.name) || self.metadata.name.matches('^[a-z0-9]{1,48}$')",
        message = "a keyspace's name is at most 48 letters, digits and underscores; set spec.name to one")
@ValidationRule(
        value =
                "!((has(self.spec.name) ? self.spec.name : self.metadata.name) in ['system', 'system_auth', 'system_distributed', 'system_schema', 'system_traces', 'system_views', 'system_virtual_schema'])",
        message = "a system keyspace cannot be managed by a resource")
@ValidationRule(
        value =
                "(has(self.spec.name) ? self.spec.name : self.metadata.name) == (has(oldSelf.spec.name) ? oldSelf.spec.name : self.metadata.name)",
        message = "a keyspace cannot be renamed; create another Keyspace")
@AdditionalPrinterColumn(name = "Cluster", jsonPath = ".spec.cluster")
@AdditionalPrinterColumn(name = "Ready", jsonPath = Condition.READY_PATH + ".status")
@AdditionalPrinterColumn(name = "Replication", jsonPath = ".status.replication")
@AdditionalPrinterColumn(name = "Status", jsonPath = Condition.READY_PATH + ".reason")
@AdditionalPrinterColumn(name = "Progress", jsonPath = ".status.progress")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "On deletion", jsonPath = ".spec.deletionPolicy", priority = 1)
@AdditionalPrinterColumn(name = "Message", jsonPath = Condition.READY_PATH + ".message", priority = 1)
public final class Keyspace extends CustomResource<KeyspaceSpec, KeyspaceStatus> implements Namespaced {

    /** The name that CQL sees. */
    public String cqlName() {
        return requireNonNullElse(getSpec().name(), getMetadata().getName());
    }
}
