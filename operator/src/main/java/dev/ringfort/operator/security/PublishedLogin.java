package dev.ringfort.operator.security;

import static java.util.Objects.requireNonNullElse;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.ManagedRole;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.tls.Trust;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Datacenter;
import dev.ringfort.operator.resource.Role;
import dev.ringfort.operator.resource.RoleSpec;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A role whose login the operator publishes in a Secret. A password is stored there before the cluster hears of it, so
 * none is lost; and the cluster remembers the Secret's version, so none is hashed twice.
 *
 * @param role as it is wanted, but for its revision
 * @param secret the name, labels and owners that the Secret is to have
 * @param datacenter null for the one that is published already, or else the first
 */
public record PublishedLogin(
        Cluster cluster,
        ManagedRole role,
        ObjectMeta secret,
        @Nullable String datacenter) {
    private static final String DATACENTER = "datacenter";
    private static final String ROLE_OWNER = "Role ";
    private static final String NO_REVISION = "none";

    /** On the published Secret: whether its password is the user's, which is not kept once their Secret is no longer named. */
    private static final String COPIED = "ringfort.dev/password-copied";

    /**
     * The Secrets as they were read.
     *
     * @param sourceName of the user's Secret with the password, if one is named
     */
    public record Found(
            Optional<Secret> published, @Nullable String sourceName, Optional<Secret> source) {
        public static Found read(
                KubernetesClient client, HasMetadata resource, String published, @Nullable String source) {
            return new Found(Secrets.find(client, resource, published), source, Secrets.find(client, resource, source));
        }

        Optional<String> given(String key) {
            return source.map(Secrets::text).map(entries -> entries.get(key)).map(Account::lineOf);
        }

        Optional<String> generatedPassword() {
            return kept(Account.PASSWORD)
                    .filter(_ -> !Boolean.parseBoolean(published
                            .orElseThrow()
                            .getMetadata()
                            .getAnnotations()
                            .get(COPIED)));
        }

        Optional<String> kept(String key) {
            return published
                    .map(Secrets::text)
                    .map(entries -> entries.get(key))
                    .map(Account::lineOf)
                    .filter(text -> !text.isEmpty());
        }
    }

    public static PublishedLogin ofSuperuser(Cluster cluster, Found found) {
        String name = cluster.getMetadata().getName();
        String username = found.given(Account.USERNAME)
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .orElse("admin");
        return new PublishedLogin(
                cluster,
                new ManagedRole(username, "Cluster " + name, NO_REVISION, true, true, List.of()),
                metadata(cluster, new Names(name).superuser(), Labels.of(name)).build(),
                null);
    }

    public static PublishedLogin of(Role resource, Cluster cluster) {
        RoleSpec spec = resource.getSpec();
        List<ManagedRole.Grant> grants = Optional.ofNullable(spec.grants()).stream()
                .flatMap(List::stream)
                .flatMap(PublishedLogin::each)
                .toList();
        var owner = new OwnerReferenceBuilder()
                .withApiVersion(resource.getApiVersion())
                .withKind(resource.getKind())
                .withName(resource.getMetadata().getName())
                .withUid(resource.getMetadata().getUid())
                .withController(true)
                .build();
        return new PublishedLogin(
                cluster,
                new ManagedRole(
                        resource.cqlName(),
                        ownerName(resource),
                        NO_REVISION,
                        false,
                        !Boolean.FALSE.equals(spec.login()),
                        grants),
                metadata(
                                resource,
                                resource.secretName(),
                                Labels.ofRole(resource.getMetadata().getName()))
                        .withOwnerReferences(owner)
                        .build(),
                spec.datacenter());
    }

    /** How the cluster knows a Role resource. */
    public static String ownerName(Role resource) {
        return ROLE_OWNER + resource.getMetadata().getName();
    }

    public static boolean isOfARoleResource(ManagedRole role) {
        return role.managedBy().startsWith(ROLE_OWNER);
    }

    /** The managed roles are unknown while no node serves. */
    public LoginStep next(Found found, Trust trust, Optional<List<ManagedRole>> managed) {
        Optional<Finding> trouble = trouble(found).or(() -> managed.flatMap(this::taken));
        if (trouble.isPresent()) {
            return managed.flatMap(this::rightsAlone).orElse(new LoginStep.Wait(trouble.get()));
        }
        String password =
                found.given(Account.PASSWORD).or(found::generatedPassword).orElseGet(Account::randomPassword);
        ObjectMeta marked = new ObjectMetaBuilder(secret)
                .addToAnnotations(COPIED, Boolean.toString(found.source().isPresent()))
                .build();
        Secret wanted = Secrets.holding(found.published(), marked, entries(found, password, trust));
        if (!found.published().equals(Optional.of(wanted))) {
            return new LoginStep.Publish(wanted);
        }
        String revision =
                wanted.getMetadata().getUid() + "/" + wanted.getMetadata().getResourceVersion();
        var current =
                new ManagedRole(role.name(), role.managedBy(), revision, role.superuser(), role.login(), role.grants());
        if (managed.isEmpty()) {
            return new LoginStep.Wait(Reason.WAITING_FOR_CLUSTER.because(
                    "Role %s waits for the cluster%s to serve.",
                    role.name(), cluster.getSpec().asksForPause() ? ", which is paused," : ""));
        }
        return managed.get().contains(current)
                ? new LoginStep.Settled()
                : new LoginStep.Manage(new ManagedRole.Wanted(current, password));
    }

    /** Whatever else is amiss, a role loses at once what its resource no longer gives it. */
    private Optional<LoginStep> rightsAlone(List<ManagedRole> managed) {
        return managed.stream()
                .filter(held -> held.managedBy().equals(role.managedBy()))
                .findAny()
                .flatMap(held -> {
                    var wanted = new ManagedRole(
                            held.name(),
                            held.managedBy(),
                            held.revision(),
                            role.superuser(),
                            role.login(),
                            role.grants());
                    return wanted.equals(held)
                            ? Optional.empty()
                            : Optional.of(new LoginStep.Manage(new ManagedRole.Wanted(wanted, null)));
                });
    }

    private Optional<Finding> trouble(Found found) {
        if (found.published()
                .filter(existing -> !Labels.carries(existing, secret.getLabels()))
                .isPresent()) {
            return Optional.of(Secrets.foreign(secret.getName()));
        }
        if (datacenter != null && cluster.getSpec().datacenter(datacenter).isEmpty()) {
            return Optional.of(Reason.UNKNOWN_DATACENTER.because(
                    "Cluster %s has no datacenter %s. Add it there, or change spec.datacenter.",
                    cluster.getMetadata().getName(), datacenter));
        }
        String source = found.sourceName();
        return (source == null ? found.generatedPassword().flatMap(PublishedLogin::flawOf) : flawOfSource(found))
                .map(flaw -> Reason.SECRET_UNUSABLE.because(
                        "Secret %s %s.", requireNonNullElse(source, secret.getName()), flaw));
    }

    private Optional<String> flawOfSource(Found found) {
        if (found.source().isEmpty()) {
            return Optional.of("does not exist");
        }
        Secret source = found.source().get();
        if (Labels.carries(source, Map.of(Labels.MANAGED_BY, Labels.OPERATOR))) {
            return Optional.of("is one of the operator's own, whose password is not passed on");
        }
        // Or whoever may create a Role could have any password of the namespace copied into a Secret that they can
        // read.
        String resource = secret.getLabels().get(Labels.ROLE);
        if (resource != null && !Labels.carries(source, Map.of(Labels.PASSWORD_FOR, resource))) {
            return Optional.of("must allow this Role to publish its password: kubectl label secret %s %s=%s"
                    .formatted(found.sourceName(), Labels.PASSWORD_FOR, resource));
        }
        return flawOf(found.given(Account.PASSWORD).orElse(""));
    }

    private static Optional<String> flawOf(String password) {
        return Account.flawOf(password)
                .map(_ -> "needs the key 'password', with 1 to " + Account.LONGEST_PASSWORD + " bytes of text");
    }

    private Optional<Finding> taken(List<ManagedRole> managed) {
        return managed.stream()
                .filter(other ->
                        other.name().equals(role.name()) && !other.managedBy().equals(role.managedBy()))
                .findAny()
                .map(other -> Reason.MANAGED_ELSEWHERE.because(
                        "The CQL role %s belongs to the resource %s. Give one of the two another name.",
                        role.name(), other.managedBy()));
    }

    private Map<String, String> entries(Found found, String password, Trust trust) {
        List<String> running = cluster.getSpec().datacenters().stream()
                .filter(each -> !each.declaredLost())
                .map(Datacenter::name)
                .toList();
        String local = Optional.ofNullable(datacenter)
                .or(() -> found.kept(DATACENTER).filter(running::contains))
                .orElse(running.getFirst());
        return Map.of(
                "host",
                new Names(cluster.getMetadata().getName()).datacenter(local) + "." + secret.getNamespace() + ".svc",
                "port",
                Integer.toString(Ports.CQL),
                DATACENTER,
                local,
                Account.USERNAME,
                role.name(),
                Account.PASSWORD,
                password,
                Trust.FILE,
                trust.text());
    }

    private static Stream<ManagedRole.Grant> each(RoleSpec.Grant grant) {
        String keyspace = grant.keyspace().equals(RoleSpec.EVERY_KEYSPACE) ? null : grant.keyspace();
        return Stream.of(RoleSpec.Permission.values())
                .filter(permission -> permission != RoleSpec.Permission.ALL
                        && (permission != RoleSpec.Permission.CREATE || grant.table() == null))
                .filter(permission -> grant.permissions().contains(permission)
                        || grant.permissions().contains(RoleSpec.Permission.ALL))
                .map(permission -> new ManagedRole.Grant(permission.name(), keyspace, grant.table()));
    }

    private static ObjectMetaBuilder metadata(HasMetadata resource, String name, Map<String, String> labels) {
        return new ObjectMetaBuilder()
                .withNamespace(resource.getMetadata().getNamespace())
                .withName(name)
                .withLabels(labels);
    }
}
