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

/** A Ringfort cluster: one ring over one or more datacenters. */
@Group("ringfort.dev")
@Version("v1alpha1")
@ShortNames("rfc")
@Categories("ringfort")
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"description": "A Ringfort cluster. Deleting it stops the nodes and by default keeps their volumes; \
        applying it again brings the data back.",
         "required": ["spec"],
         "properties": {
           "spec": {"description": "The cluster that is wanted."},
           "status": {"description": "The cluster as the operator last saw it."}}}
        """)
@ValidationRule(value = "size(self.metadata.name) <= 63", message = "a Cluster's name is at most 63 characters long")
@AdditionalPrinterColumn(name = "Ready", jsonPath = Condition.READY_PATH + ".status")
@AdditionalPrinterColumn(name = "Nodes", jsonPath = ".status.nodes")
@AdditionalPrinterColumn(name = "Status", jsonPath = Condition.READY_PATH + ".reason")
@AdditionalPrinterColumn(name = "Progress", jsonPath = ".status.progress")
@AdditionalPrinterColumn(name = "Service", jsonPath = ".status.service")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Message", jsonPath = Condition.READY_PATH + ".message", priority = 1)
public final class Cluster extends CustomResource<ClusterSpec, ClusterStatus> implements Namespaced {}
