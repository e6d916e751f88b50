package dev.ringfort.e2e.kubelet;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.util.HashSet;
import java.util.Set;

/** Gives every pod that the scheduler has placed a thread to live its life on. One thread calls {@link #reconcile}. */
final class Pods {
    private final KubernetesClient client;
    private final Containers containers;
    private final Store<Pod> pods;
    private final Set<String> adopted = new HashSet<>();

    Pods(KubernetesClient client, Containers containers) {
        this.client = client;
        this.containers = containers;
        this.pods = client.pods().inAnyNamespace().inform().getStore();
    }

    void reconcile() {
        for (Pod pod : pods.list()) {
            if (pod.getSpec().getNodeName() != null
                    && adopted.add(pod.getMetadata().getUid())) {
                var life = new PodLife(new PodObject(client, pods, pod), containers);
                Thread.ofPlatform().name(pod.getMetadata().getName()).daemon().start(life::run);
            }
        }
    }
}
