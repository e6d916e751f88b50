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

/** A login to a cluster in the same namespace. */
@Group("ringfort.dev")
@Version("v1alpha1")
@ShortNames("rfrole")
@Categories("ringfort")
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"description": "A role of a Ringfort cluster, with a Secret that has all that an application needs to connect. Deleting it drops the role.",
         "required": ["spec"],
         "properties": {
           "spec": {"description": "The role that is wanted."},
           "status": {"description": "The role as the operator last saw it."}}}
        """)
@ValidationRule(value = "size(self.metadata.name) <= 63", message = "a Role's name is at most 63 characters long")
@AdditionalPrinterColumn(name = "Cluster", jsonPath = ".spec.cluster")
@AdditionalPrinterColumn(name = "Ready", jsonPath = Condition.READY_PATH + ".status")
@AdditionalPrinterColumn(name = "Status", jsonPath = Condition.READY_PATH + ".reason")
@AdditionalPrinterColumn(name = "Secret", jsonPath = ".status.secretName")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = Condition.READY_PATH + ".message", priority = 1)
public final class Role extends CustomResource<RoleSpec, RoleStatus> implements Namespaced {
    /** The name that CQL sees. */
    public String cqlName() {
        return requireNonNullElse(getSpec().name(), getMetadata().getName());
    }

    /** The Secret that it publishes. */
    public String secretName() {
        return getMetadata().getName() + "-login";
    }
}
