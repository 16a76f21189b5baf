import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Brings its threads to a halt in known places, two of them in a deadlock, and prints "ready". */
public class Stuck {
	static final Object left = new Object(), right = new Object();
	static final AtomicInteger holders = new AtomicInteger();

	static void rest() {
		while (true) LockSupport.park();
	}

	static void take(Object first, Object second) {
		synchronized (first) {
			holders.incrementAndGet();
			while (holders.get() < 2) Thread.yield();
			synchronized (second) {
				rest();
			}
		}
	}

	static class Rester extends Thread {
		Rester(String name) {
			super(name);
		}

		public void run() {
			rest();
		}
	}

	static class Taker extends Thread {
		final Object first, second;

		Taker(String name, Object first, Object second) {
			super(name);
			this.first = first;
			this.second = second;
		}

		public void run() {
			take(first, second);
		}
	}

	public static void main(String[] args) throws Exception {
		Thread[] threads = {
			new Rester("pool-1"), new Rester("pool-2"), new Rester("say \"hi\"; bye"),
			new Taker("left", left, right), new Taker("right", right, left),
		};

		for (Thread thread : threads) thread.start();
		for (Thread thread : threads)
			while (thread instanceof Rester && thread.getState() != Thread.State.WAITING) Thread.sleep(1);
		while (ManagementFactory.getThreadMXBean().findMonitorDeadlockedThreads() == null) Thread.sleep(1);
		System.out.println("ready");
		System.in.read();
		Runtime.getRuntime().halt(0);
	}
}
