package dev.ringfort.operator.resource;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** One backup of a cluster in the same namespace. */
@Group("ringfort.dev")
@Version("v1alpha1")
@ShortNames("rfb")
@Categories("ringfort")
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"description": "One backup of a Ringfort cluster, with its schema and roles. It is taken once, and stored under the resource's name.",
         "required": ["spec"],
         "properties": {
           "spec": {"description": "The backup that is wanted."},
           "status": {"description": "The backup as the operator last saw it."}}}
        """)
@AdditionalPrinterColumn(name = "Cluster", jsonPath = ".spec.cluster")
@AdditionalPrinterColumn(name = "Ready", jsonPath = Condition.READY_PATH + ".status")
@AdditionalPrinterColumn(name = "Status", jsonPath = Condition.READY_PATH + ".reason")
@AdditionalPrinterColumn(name = "Progress", jsonPath = ".status.progress")
@AdditionalPrinterColumn(name = "Bytes", jsonPath = ".status.bytes", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Uploaded",
        jsonPath = ".status.uploadedBytes",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = Condition.READY_PATH + ".message", priority = 1)
public final class Backup extends CustomResource<BackupSpec, BackupStatus> implements Namespaced {
    /** Once true, it stays true. */
    public boolean hasCompleted() {
        return getStatus() != null && getStatus().bytes() != null;
    }
}
