/** Spends its time in one compiled method. */
public class Spin {
	static volatile long kept;

	static long churn(int rounds) {
		long sum = 0;
		for (int i = 0; i < rounds; i++)
			sum = sum * 31 + i % 7;
		return sum;
	}

	public static void main(String[] arguments) {
		System.err.println("pid " + ProcessHandle.current().pid() + " runs");
		for (int i = 0; i < 3000; i++)
			kept = churn(100_000);
	}
}
