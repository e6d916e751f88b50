package dev.ringfort.operator.report;

import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.resource.Condition;
import dev.ringfort.operator.resource.Status;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.PrimaryUpdateAndCacheUtils;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes statuses and events. Any thread may use it. */
public final class Reporter {
    private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);

    private final KubernetesClient client;
    private final InstantSource clock;

    public Reporter(KubernetesClient client, InstantSource clock) {
        this.client = client;
        this.clock = clock;
    }

    /**
     * Publishes a verdict, unless the resource already shows it.
     *
     * @param statusWith makes the whole status around its Ready condition
     */
    public <S extends Status, R extends CustomResource<?, S>> void publish(
            R resource, Context<R> context, Verdict verdict, Function<Condition, S> statusWith) {
        publish(resource, context, verdict, Optional.empty(), conditions -> statusWith.apply(conditions.getFirst()));
    }

    /**
     * The same, with any caution beside the verdict.
     *
     * @param statusWith makes the whole status around its conditions, of which Ready is the first
     */
    public <S extends Status, R extends CustomResource<?, S>> void publish(
            R resource,
            Context<R> context,
            Verdict verdict,
            Optional<Caution> caution,
            Function<List<Condition>, S> statusWith) {
        Optional<Condition> before = Optional.ofNullable(resource.getStatus()).flatMap(Status::ready);
        Optional<Condition> warned = Optional.ofNullable(resource.getStatus()).flatMap(Status::warning);
        long generation = resource.getMetadata().getGeneration();
        Condition ready = verdict.condition(before, generation, clock.instant());
        Optional<Condition> warning = caution.map(found -> found.condition(warned, generation, clock.instant()));
        S status = statusWith.apply(
                Stream.concat(Stream.of(ready), warning.stream()).toList());
        if (status.equals(resource.getStatus())) {
            return;
        }
        verdict.newWarnings(before)
                .forEach(finding -> warn(resource, finding.reason().word(), finding.message()));
        caution.filter(found -> found.isNews(warned))
                .ifPresent(found -> warn(resource, found.reason(), found.message()));
        if (verdict.ready() && before.filter(ready::equals).isEmpty()) {
            note(resource, ready.reason(), ready.message());
        }
        // Through the SDK's cache, or the next reconcile could see the old status and say all this again.
        PrimaryUpdateAndCacheUtils.updateStatusAndCacheResource(resource, context, latest -> {
            latest.setStatus(status);
            return latest;
        });
    }

    public void note(HasMetadata about, String reason, String message) {
        LOG.info("{}: {}", describe(about), message);
        emit(about, "Normal", reason, message);
    }

    public void warn(HasMetadata about, String reason, String message) {
        LOG.warn("{}: {}", describe(about), message);
        emit(about, "Warning", reason, message);
    }

    /** An event that cannot be written, as in a namespace that is being deleted, must not stop the work. */
    private void emit(HasMetadata about, String type, String reason, String message) {
        ObjectMeta metadata = about.getMetadata();
        String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
        var event = new EventBuilder()
                .withMetadata(new ObjectMetaBuilder()
                        .withNamespace(metadata.getNamespace())
                        .withGenerateName(metadata.getName() + "-")
                        .build())
                .withInvolvedObject(new ObjectReferenceBuilder()
                        .withApiVersion(about.getApiVersion())
                        .withKind(about.getKind())
                        .withNamespace(metadata.getNamespace())
                        .withName(metadata.getName())
                        .withUid(metadata.getUid())
                        .build())
                .withType(type)
                .withReason(reason)
                .withMessage(message)
                .withCount(1)
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .withNewSource(Labels.OPERATOR, null)
                .build();
        try {
            client.resource(event).create();
        } catch (KubernetesClientException e) {
            LOG.warn("{}: could not write an event: {}", describe(about), e.getMessage());
        }
    }

    private static String describe(HasMetadata resource) {
        return resource.getKind() + " " + resource.getMetadata().getNamespace() + "/"
                + resource.getMetadata().getName();
    }
}
