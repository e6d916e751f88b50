package dev.ringfort.operator.resource;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

/** Regular backups of a cluster in the same namespace. */
@Group("ringfort.dev")
@Version("v1alpha1")
@ShortNames("rfbs")
@Categories("ringfort")
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"description": "Creates Backups of a Ringfort cluster at set times, and deletes the old ones. Deleting it leaves its Backups.",
         "required": ["spec"],
         "properties": {
           "spec": {"description": "The schedule that is wanted."},
           "status": {"description": "The schedule as the operator last saw it."}}}
        """)
@ValidationRule(
        value = "size(self.metadata.name) <= 63",
        message = "a BackupSchedule's name is at most 63 characters long")
@AdditionalPrinterColumn(name = "Cluster", jsonPath = ".spec.cluster")
@AdditionalPrinterColumn(name = "Schedule", jsonPath = ".spec.schedule")
@AdditionalPrinterColumn(name = "Ready", jsonPath = Condition.READY_PATH + ".status")
@AdditionalPrinterColumn(name = "Latest", jsonPath = ".status.latestBackup")
@AdditionalPrinterColumn(name = "Next", jsonPath = ".status.next")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = Condition.READY_PATH + ".message", priority = 1)
public final class BackupSchedule extends CustomResource<BackupScheduleSpec, BackupScheduleStatus>
        implements Namespaced {}
