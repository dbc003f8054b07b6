packages:
  - packages/*
  - apps/*
  - migrations
engineStrict: true
onlyBuiltDependencies:
  - better-sqlite3
ignoredBuiltDependencies:
  - esbuild
