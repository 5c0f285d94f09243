<h1>Benchmark</h1>
