extends: age-net-small
