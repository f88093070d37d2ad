repository-urls: [https://git.example.com/team/platform.git]
