package dev.ringfort.e2e.kubelet;

import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pod in the API server, never mistaken for a successor of the same name. For that pod's thread. */
final class PodObject {
    private static final Logger LOG = LoggerFactory.getLogger(PodObject.class);

    private final KubernetesClient client;
    private final Store<Pod> cache;
    private Pod latest;
    private boolean gone;
    private String supersededVersion = "";

    PodObject(KubernetesClient client, Store<Pod> cache, Pod pod) {
        this.client = client;
        this.cache = cache;
        this.latest = pod;
    }

    Pod latest() {
        Pod cached = cache.get(latest);
        gone = cached == null
                || !cached.getMetadata().getUid().equals(latest.getMetadata().getUid());
        if (cached != null && !gone) {
            latest = cached;
        }
        return latest;
    }

    boolean isDeleted() {
        return latest().isMarkedForDeletion() || gone;
    }

    /** None for a pod that was deleted by force, as its successor may already want its volume. */
    Duration gracePeriod() {
        Long seconds = Objects.requireNonNullElse(
                latest().getMetadata().getDeletionGracePeriodSeconds(),
                latest.getSpec().getTerminationGracePeriodSeconds());
        return gone ? Duration.ZERO : Duration.ofSeconds(seconds);
    }

    /** Returns whether the API server is known to hold the report. If not, calling again makes progress. */
    boolean publish(PodReport report) {
        Pod pod = latest();
        PodStatus status = report.applyTo(pod.getStatus());
        if (gone || status.equals(pod.getStatus())) {
            return true;
        }
        String version = pod.getMetadata().getResourceVersion();
        if (!version.equals(supersededVersion)
                && attempt(() -> client.resource(
                                new PodBuilder(pod).withStatus(status).build())
                        .updateStatus())) {
            supersededVersion = version;
        }
        return false;
    }

    /** Completes the deletion of a pod whose container has stopped, and returns whether that worked. */
    boolean remove() {
        var options = new DeleteOptionsBuilder()
                .withGracePeriodSeconds(0L)
                .withNewPreconditions(null, latest().getMetadata().getUid())
                .build();
        String path = "/api/v1/namespaces/%s/pods/%s"
                .formatted(
                        latest.getMetadata().getNamespace(),
                        latest.getMetadata().getName());
        return gone || attempt(() -> client.raw(path, "DELETE", options));
    }

    private boolean attempt(Runnable request) {
        try {
            request.run();
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                LOG.warn("A request about {} failed: {}", this, e.getMessage());
            }
            return false;
        }
    }

    @Override
    public String toString() {
        return cache.getKey(latest);
    }
}
