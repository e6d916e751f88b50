package dev.ringfort.operator.cluster;

import dev.ringfort.operator.ledger.LedgerSecret;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Manifests;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.survey.Answer;
import dev.ringfort.operator.survey.Survey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Looks at a cluster. It reads from the API server and not from the watches' caches: to the planner a missing claim or
 * Secret is a fact, and a cache may merely not have heard of it yet.
 */
record Observer(KubernetesClient client, Survey survey) {
    private static final String DEFAULT_RACK = "rack1";

    Observed observe(LedgerSecret secret) {
        Names names = secret.names();
        List<HasMetadata> objects = new ArrayList<>();
        list(StatefulSet.class, secret).stream()
                .filter(found -> Labels.datacenter(found)
                        .map(names::datacenter)
                        .equals(Optional.of(found.getMetadata().getName())))
                .forEach(objects::add);
        objects.addAll(list(Service.class, secret));
        objects.addAll(list(PodDisruptionBudget.class, secret));
        List<Pod> pods = list(Pod.class, secret);
        // After the pods, whose claims are made before them: no pod is seen without the claim that it runs on.
        List<Claim> claims = list(PersistentVolumeClaim.class, secret).stream()
                .flatMap(claim -> names.slotOf(claim).map(slot -> Claim.of(slot, claim)).stream())
                .toList();
        return new Observed(secret.ledger(), objects, surveyed(names, pods), claims);
    }

    private List<NodePod> surveyed(Names names, List<Pod> pods) {
        List<Answer> answers = survey.ask(pods);
        List<NodePod> surveyed = new ArrayList<>();
        for (int i = 0; i < pods.size(); i++) {
            Pod pod = pods.get(i);
            Answer answer = answers.get(i);
            String rack = answer instanceof Answer.Empty ? rack(pod) : DEFAULT_RACK;
            names.slotOf(pod).ifPresent(slot -> surveyed.add(NodePod.of(slot, pod, rack, answer)));
        }
        return surveyed;
    }

    /** A rack is for life, so a machine that cannot be read is an error and not a machine without a zone. */
    private String rack(Pod pod) {
        Node machine = client.nodes().withName(pod.getSpec().getNodeName()).require();
        String zone = machine.getMetadata().getLabels().getOrDefault(Manifests.ZONE, "");
        return zone.isEmpty() ? DEFAULT_RACK : zone;
    }

    private <T extends HasMetadata> List<T> list(Class<T> kind, LedgerSecret secret) {
        return client.resources(kind)
                .inNamespace(secret.namespace())
                .withLabels(Labels.of(secret.names().cluster()))
                .list()
                .getItems();
    }
}
