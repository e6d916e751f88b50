package dev.ringfort.e2e.kubelet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Wires the stand-in up. It never ends by itself: it goes with the namespaces that e2e/local/run made for it. */
@Command(name = "kubelet-stand-in")
@SuppressWarnings("NullAway.Init") // picocli sets the required options
public final class StandIn implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(StandIn.class);
    private static final long PASS_MILLIS = 200;

    @Option(names = "--kubeconfig", required = true)
    Path kubeconfig;

    @Option(names = "--keystore", required = true, description = "The key with which logs are served.")
    Path keystore;

    @Option(names = "--state", required = true, description = "The folder for volumes and the files of pods.")
    Path state;

    @Option(names = "--logs", required = true, description = "The folder for the output of pods.")
    Path logs;

    @Option(
            names = "--image",
            required = true,
            description = "An image's name and the folder that is its /opt/ringfort.")
    Map<String, Path> images;

    public static void main(String[] args) {
        System.exit(new CommandLine(new StandIn()).execute(args));
    }

    @Override
    public Integer call() throws IOException, GeneralSecurityException {
        KubernetesClient client = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(kubeconfig.toFile()))
                .build();
        var podLogs = new PodLogs(logs);
        var services = new Services(client);
        var proxy = new ServiceProxy(services);
        var disks = new Disks(client, state.resolve("disks"));
        var pods = new Pods(client, new Containers(client, new Images(images), state.resolve("pods"), podLogs));

        LogServer.start(client, podLogs, keystore);
        Nodes.register(client);
        disks.offerStorageClass();
        repeat("pods", pods::reconcile);
        repeat("disks", disks::reconcile);
        repeat("services", proxy::reconcile);
        new ClusterDns(services::current).serve();
        return 0;
    }

    /** Each pass compares the informers' caches with what exists, so whatever fails is simply tried again. */
    private static void repeat(String name, Runnable pass) {
        Thread.ofPlatform().name(name).daemon().start(() -> {
            while (true) {
                try {
                    MILLISECONDS.sleep(PASS_MILLIS);
                    pass.run();
                } catch (InterruptedException e) {
                    return;
                } catch (RuntimeException e) {
                    LOG.warn("A pass over the {} failed: {}", name, e.toString());
                }
            }
        });
    }
}
