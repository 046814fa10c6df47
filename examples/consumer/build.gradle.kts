plugins { java }
repositories { mavenLocal(); mavenCentral() }
dependencies { testImplementation("dev.loopspec:loopspec-kit:0.3.0") }
tasks.test { useJUnitPlatform() }
