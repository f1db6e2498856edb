use super::FileRole::{self, *};

/// Each list is one project.
fn check(project: &[(&str, FileRole)]) {
    let roles = FileRole::of_all(project.iter().map(|(path, _)| *path));
    for ((path, expected), role) in project.iter().zip(roles) {
        assert_eq!(role, *expected, "{path}");
    }
}

#[test]
fn the_top_of_a_project_gives_roles() {
    check(&[
        ("src/testing.py", Source),
        ("src/latest.py", Source),
        ("src/CMakeLists.txt", Source),
        ("src/test_app.py", Test),
        ("src/parser/tests.rs", Test),
        ("src/ReaderTests.cs", Test),
        ("Acme.Tests/Reader.cs", Test),
        ("ShopUITests/Launch.swift", Test),
        ("_examples/main.go", Example),
        ("examples/shop/src/main/java/Shop.java", Example),
        ("docs/conf.py", Documentation),
        ("README.MD", Documentation),
        ("vendor/lib/a_test.go", Vendored),
        ("api/user.pb.go", Generated),
    ]);
}

#[test]
fn so_does_the_top_of_each_package_in_it() {
    check(&[
        ("lib/parser/Cargo.toml", Source),
        ("lib/parser/examples/read.rs", Example),
        ("lib/parser/src/examples/mod.rs", Source),
        ("app/package.json", Source),
        ("app/test/helper.js", Test),
    ]);
}

#[test]
fn a_source_set_decides_for_every_package_in_it() {
    check(&[
        ("app/build.gradle.kts", Source),
        ("app/src/main/java/org/acme/samples/test/LabTest.java", Source),
        ("app/src/main/kotlin/io/shop/vendor/docs/ApiSpec.kt", Source),
        ("app/src/main/resources/static/js/vendor/chart.js", Vendored),
        ("app/src/demo/kotlin/com/example/Flavor.kt", Source),
        ("app/src/test/java/org/acme/samples/Helper.java", Test),
        ("app/src/androidTest/kotlin/Robot.kt", Test),
        ("app/src/testDemo/kotlin/Robot.kt", Test),
        ("shared/src/commonMain/kotlin/spec/Rule.kt", Source),
        ("shared/src/commonTest/kotlin/Fake.kt", Test),
        ("shared/src/jmh/java/Speed.java", Example),
        ("java/com/example/demo/App.java", Source),
    ]);
}

#[test]
fn a_dotnet_project_decides_for_every_namespace_in_it() {
    check(&[
        ("Lab.Web/Lab.Web.csproj", Source),
        ("Lab.Web/Samples/Tests/BloodTest.cs", Source),
        ("Lab.Web/wwwroot/lib/chart/chart.js", Vendored),
        ("src/Lab.Samples.Api/Lab.Samples.Api.csproj", Source),
        ("src/Lab.UnitTests/Lab.UnitTests.csproj", Test),
        ("src/Lab.UnitTests/Builder.cs", Test),
        ("src/Lab.Tests.Load/Lab.Tests.Load.csproj", Test),
        ("src/Lab.Benchmarks/Lab.Benchmarks.csproj", Example),
    ]);
}

#[test]
fn routes_models_and_views_may_have_any_name() {
    check(&[
        ("app/models/lab_test.rb", Source),
        ("app/views/tests/index.html.erb", Source),
        ("app/assets/javascripts/vendor/chart.js", Vendored),
        ("spec/support/login.rb", Test),
        ("app/Http/Controllers/Demo/SessionController.php", Source),
        ("app/Models/Vendor/Invoice.php", Source),
        ("src/app/docs/[slug]/page.tsx", Source),
        ("src/app/docs/[slug]/page.test.tsx", Test),
        ("src/routes/test/+page.svelte", Source),
        ("src/routes/__tests__/render.ts", Test),
        ("src/components/SpeedTest.tsx", Source),
        ("src/test/setup.ts", Test),
    ]);
}

#[test]
fn python_packages_and_django_apps_are_source() {
    check(&[
        ("samples/apps.py", Source),
        ("samples/migrations/0001_initial.py", Source),
        ("samples/tests/factories.py", Test),
        ("templates/samples/list.html", Source),
        ("site/__init__.py", Source),
        ("site/docs/api_spec.py", Source),
        ("backend/app/__init__.py", Source),
        ("backend/app/tests/utils.py", Test),
        ("examples/__init__.py", Example),
    ]);
}

#[test]
fn go_and_flutter_go_by_their_tools() {
    check(&[
        ("internal/samples/spec/pod_spec.go", Source),
        ("internal/app/store_test.go", Test),
        ("internal/app/testdata/input.go", Test),
        ("lib/demo/speed_test.dart", Source),
        ("lib/user.g.dart", Generated),
        ("lib/user.freezed.dart", Generated),
        ("integration_test/robot.dart", Test),
        ("example/lib/main.dart", Example),
    ]);
}

#[test]
fn every_ending_and_manifest_of_a_language_counts() {
    check(&[
        ("guide.asciidoc", Documentation),
        ("report.qmd", Documentation),
        ("src/SpeedTest.mts", Source),
        ("src/cart_test.mts", Test),
        ("src/speed_unittest.pyi", Test),
        ("src/SpeedTest.pyi", Source),
        ("lib/parser/stack.yaml", Source),
        ("lib/parser/examples/Main.hs", Example),
    ]);
}
